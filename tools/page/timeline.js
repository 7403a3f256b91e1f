'use strict';
// The timeline: a group of rows for each loop, and the bar that is pointed at or chosen.
/* exported Timeline */
/* global Row, View, byId, firstAbove, make, watchGestures */

/** @typedef {{ row: Row, bar: number }} Choice The bar is -1 for none. */

const GROUPS_OPEN_AT_FIRST = 4;
const REACH_PX = 4;
const FINGERS_REACH_PX = 14;
/** Around a finding that has no duration, such as a crash. */
const MOMENT_MS = 20;

/** @param {string} text */
const hint = (text, tag = 'p') => Object.assign(make(tag, text), { className: 'hint' });

class Timeline {
  #holder = byId('timeline');
  #axis = byId('axis');
  /** @type {Row[][]} By group; unpacked when they are first wanted. */
  #rows = [];
  /** @type {Choice | undefined} */
  #chosen;
  /** @type {{ clientX: number, clientY: number } | undefined} Where the mouse is. */
  #mouse;
  /** @type {(group: number, startMs: number) => void} */
  onStall = () => {};

  /** @param {PageData} data @param {{ has(loop: number): boolean, select(loop: number): void }} stepper */
  constructor(data, stepper) {
    this.data = data;
    this.view = new View(data.totalMs);
    this.folds = data.groups.map((group, index) => this.#addGroup(group, index, stepper));
    const redraw = () => this.view.changed();
    this.view.listeners.push(() => this.#draw());
    new ResizeObserver(redraw).observe(this.#axis);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
    this.#watchPointer();
    this.#holder.addEventListener('keydown', (event) => this.#onKey(event));
    byId('zoom-in').addEventListener('click', () => this.#zoom(0.5));
    byId('zoom-out').addEventListener('click', () => this.#zoom(2));
    byId('whole').addEventListener('click', () => this.view.set(0, Infinity));
    this.#draw();
  }

  /** @param {import('./data').Group} group @param {number} index @param {{ has(loop: number): boolean, select(loop: number): void }} stepper */
  #addGroup({ name, about, notes }, index, stepper) {
    const { groups, findings } = this.data;
    const count = findings.filter(({ group }) => group === index).length;
    const facts = count > 0 ? `${about}, ${count} finding${count > 1 ? 's' : ''}` : about;
    const fold = document.createElement('details');
    fold.append(
      make('summary', make('strong', name), ' ', hint(facts, 'span')),
      Object.assign(make('div'), { className: 'rows' }),
      ...notes.map((note) => hint(note)),
    );
    fold.open = groups.length <= GROUPS_OPEN_AT_FIRST || index === (findings[0]?.group ?? 0);
    fold.addEventListener('toggle', () => this.view.changed());
    const element = Object.assign(make('div', fold), { className: 'group' });
    if (stepper.has(index)) {
      const button = Object.assign(make('button', 'Step through'), {
        ariaLabel: `Step through ${name}`,
      });
      button.addEventListener('click', () => stepper.select(index));
      element.append(button);
    }
    this.#holder.append(element);
    return fold;
  }

  /** @param {number} group */
  rowsOf(group) {
    if (this.#rows[group]) return this.#rows[group];
    const { groups } = this.data;
    const { rows, labels, cutMs } = groups[group];
    const texts = /** @type {string[]} */ (
      typeof labels === 'number' ? groups[group - labels].labels : labels
    );
    this.#rows[group] = rows.map((data, index) => {
      const isFirst = data.name !== rows[index - 1]?.name;
      const row = new Row(
        data,
        texts,
        group,
        isFirst && data.category === 'JavaScript' ? cutMs : undefined,
      );
      if (isFirst) row.heading.textContent = data.name;
      this.folds[group].children[1].append(row.heading, row.canvas);
      return row;
    });
    return this.#rows[group];
  }

  #openRows() {
    return this.folds.flatMap(({ open }, group) => (open ? this.rowsOf(group) : []));
  }

  #draw() {
    const { view } = this;
    const widthPx = this.#axis.clientWidth;
    const style = getComputedStyle(this.#holder);
    /** @type {Record<string, string>} */
    const colors = {};
    const color = (/** @type {string} */ name) =>
      (colors[name] ??= style.getPropertyValue(`--${name}`));
    for (const row of this.#openRows()) {
      const isChosen = row === this.#chosen?.row;
      row.heading.classList.toggle('chosen', isChosen);
      row.draw(view, widthPx, color, isChosen ? Number(this.#chosen?.bar) : -1);
    }
    // A time that would run off the edge is left out.
    const ticks = view
      .ticks(widthPx)
      .filter(({ share, text }) => (1 - share) * widthPx > 7 * text.length + 4);
    this.#axis.replaceChildren(
      ...ticks.map(({ share, text }) => {
        const tick = make('span', text);
        tick.style.left = `${100 * share}%`;
        return tick;
      }),
    );
    this.#holder.ariaLabel = `Timeline from ${view.fromMs.toFixed(3)} to ${view.toMs.toFixed(3)} ms`;
    this.#describe();
  }

  /** @param {{ clientX: number, clientY: number }} point @param {number} reachPx @returns {Choice | undefined} */
  #choiceAt({ clientX, clientY }, reachPx) {
    const element = document.elementFromPoint(clientX, clientY);
    const row = this.#openRows().find(({ canvas }) => canvas === element);
    if (row === undefined) return undefined;
    const { left, width } = row.canvas.getBoundingClientRect();
    const msPerPx = this.view.spanMs / width;
    const bar = row.barNear(this.view.fromMs + (clientX - left) * msPerPx, reachPx * msPerPx);
    return bar < 0 ? undefined : { row, bar };
  }

  /** The bar under the mouse, or else the chosen one while it is in view. */
  #describe() {
    const { row, bar = -1 } =
      (this.#mouse && this.#choiceAt(this.#mouse, REACH_PX)) ?? this.#chosen ?? {};
    let text = 'Point at a bar, or tap it, to see what it is.';
    if (row && this.#isInView({ row, bar })) {
      const { groups } = this.data;
      text = `${groups.length > 1 ? `${groups[row.group].name}, ` : ''}${row.describe(bar)}`;
    }
    if (byId('pointed').textContent !== text) byId('pointed').textContent = text;
  }

  /** @param {Choice} choice */
  #isInView({ row, bar }) {
    const { fromMs, toMs } = this.view;
    return this.folds[row.group].open && row.ends[bar] >= fromMs && row.starts[bar] <= toMs;
  }

  /** @param {Choice | undefined} choice */
  #choose(choice) {
    this.#chosen = choice;
    // The mouse has its say again when it next moves.
    this.#mouse = undefined;
    this.view.changed();
    if (choice?.row.category === 'stall')
      this.onStall(choice.row.group, choice.row.starts[choice.bar]);
  }

  #watchPointer() {
    const holder = this.#holder;
    holder.addEventListener('pointermove', (event) => {
      this.#mouse = event.pointerType === 'touch' ? undefined : event;
      this.#describe();
    });
    holder.addEventListener('pointerleave', () => {
      this.#mouse = undefined;
      this.#describe();
    });
    holder.addEventListener('dblclick', ({ target }) => {
      if (target instanceof HTMLCanvasElement) this.#frameChosen();
    });
    watchGestures(holder, this.view, this.#axis, (event) =>
      this.#choose(
        this.#choiceAt(event, event.pointerType === 'touch' ? FINGERS_REACH_PX : REACH_PX),
      ),
    );
  }

  /** The time that keys and buttons work from: the middle of the chosen bar's part of the view. */
  #focusMs() {
    const { fromMs, toMs } = this.view;
    if (!this.#chosen || !this.#isInView(this.#chosen)) return (fromMs + toMs) / 2;
    const { row, bar } = this.#chosen;
    return (Math.max(row.starts[bar], fromMs) + Math.min(row.ends[bar], toMs)) / 2;
  }

  /** @param {number} factor */
  #zoom(factor) {
    this.view.zoom(factor, (this.#focusMs() - this.view.fromMs) / this.view.spanMs);
  }

  #frameChosen() {
    const { row, bar = -1 } = this.#chosen ?? {};
    if (row) this.view.frame(row.starts[bar], row.lengthOf(bar));
  }

  /** Chooses a bar, and brings it into view. @param {Row} row @param {number} bar */
  #goTo(row, bar) {
    const { view } = this;
    this.#choose({ row, bar });
    if (!this.#isInView({ row, bar })) view.set(row.starts[bar] - view.spanMs / 2, view.spanMs);
    row.canvas.scrollIntoView({ block: 'nearest' });
  }

  /** @param {number} change */
  #changeRow(change) {
    const rows = this.#openRows();
    const index = this.#chosen ? rows.indexOf(this.#chosen.row) : -1;
    const row = rows[index < 0 ? 0 : index + change];
    if (row) this.#goTo(row, row.barNear(this.#focusMs(), Infinity));
  }

  /** @param {number} change */
  #changeBar(change) {
    if (!this.#chosen || !this.#isInView(this.#chosen)) return this.#changeRow(0);
    const { row, bar } = this.#chosen;
    if (bar + change in row.starts) this.#goTo(row, bar + change);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { view } = this;
    /** @type {Record<string, () => void>} */
    const actions = {
      '+': () => this.#zoom(0.5),
      '=': () => this.#zoom(0.5),
      '-': () => this.#zoom(2),
      0: () => view.set(0, Infinity),
      arrowleft: () => view.move(-0.2),
      arrowright: () => view.move(0.2),
      arrowup: () => this.#changeRow(-1),
      arrowdown: () => this.#changeRow(1),
      p: () => this.#changeBar(-1),
      n: () => this.#changeBar(1),
    };
    // On a group's heading or button, Enter presses that.
    if (event.target === this.#holder) actions.enter = () => this.#frameChosen();
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  /** The bar that a finding is about: the one most like it in time. @param {import('./data').Finding} finding */
  #choiceFor({ kind, group, atMs, durationMs }) {
    const wanted = { pool: 'starved', job: 'pool' }[kind];
    /** @type {Choice | undefined} */
    let best;
    let bestMs = 0.5 * durationMs;
    for (const row of this.rowsOf(group)) {
      if (wanted ? row.category !== wanted : /waiting|pool|queued|starved/.test(row.category))
        continue;
      const bar = firstAbove(row.ends, atMs + durationMs / 2);
      const offMs = Math.abs(row.starts[bar] - atMs) + Math.abs(row.ends[bar] - atMs - durationMs);
      if (!(offMs < bestMs)) continue;
      [best, bestMs] = [{ row, bar }, row.category === 'stall' ? 0 : offMs];
    }
    return best;
  }

  /** @param {import('./data').Finding} finding */
  show(finding) {
    const { group, atMs, durationMs } = finding;
    this.folds[group].open = true;
    if (durationMs > 0) this.view.frame(atMs, durationMs);
    else this.view.frame(atMs - MOMENT_MS, MOMENT_MS);
    const choice = this.#choiceFor(finding);
    this.#choose(choice);
    this.#holder.focus({ preventScroll: true });
    this.folds[group].parentElement?.scrollIntoView({ block: 'nearest' });
    choice?.row.canvas.scrollIntoView({ block: 'nearest' });
  }
}
