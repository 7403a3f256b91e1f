'use strict';
// The panels of the step-through. Each is made once, and returns a function that shows a step.
/* exported classed, makeSourcePanel, makeRing, makeStackPanel, makeListPanels, makeOutputPanel */
/* global make */

/**
 * @typedef {import('./stepper').Step} Step
 * @typedef {import('./stepper').Place} Place
 * @typedef {import('./stepper').SourceFile} SourceFile
 */

const RING = ['timers', 'pending', 'idle', 'prepare', 'poll', 'check', 'close'];
const ITEMS_SHOWN = 200;

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function classed(tag, className, ...children) {
  return Object.assign(make(tag, ...children), { className });
}

/** @param {HTMLElement} holder @param {string} id @param {string} title @param {HTMLElement} body */
function addPanel(holder, id, title, body) {
  const heading = make('h3', title);
  // What scrolls must be reachable by keyboard.
  Object.assign(body, { id, tabIndex: 0, ariaLabel: title });
  holder.append(classed('div', `panel panel-${id}`, heading, body));
  return heading;
}

/** @param {SourceFile[]} files @param {Place | undefined} place @param {number} [shownFile] */
function placeLabel(files, place, shownFile) {
  if (place === undefined) return '';
  const name =
    place.file === shownFile ? 'line ' : `${files[place.file].path.replace(/.*\//, '')}:`;
  return classed('span', 'place', `${name}${place.line}`);
}

/** Without moving the page. @param {HTMLElement} box @param {HTMLElement} row */
function keepInView(box, row) {
  const top = row.offsetTop - box.scrollTop;
  if (top < row.offsetHeight || top > box.clientHeight - 2 * row.offsetHeight)
    box.scrollTop = row.offsetTop - box.clientHeight / 2;
}

/** @param {HTMLElement} holder @param {SourceFile[]} files */
function makeSourcePanel(holder, files) {
  const list = make('ol');
  const heading = addPanel(holder, 'source', 'Source', list);
  let shown = -1;
  /** @param {Step} step @param {Place | undefined} fallback In the file to show if the step has none. */
  return ({ line, given, stack }, fallback) => {
    const file = (line ?? given ?? fallback)?.file ?? -1;
    if (file !== shown) {
      const { path = 'Source', lines, absence = 'There is none to show.' } = files[file] ?? {};
      heading.textContent = path;
      list.replaceChildren(
        ...(lines?.map((text) => make('li', text || ' ')) ?? [classed('p', 'hint', absence)]),
      );
      shown = file;
    }
    for (const row of list.querySelectorAll('li[class]')) row.removeAttribute('class');
    /** @param {Place | undefined} place */
    const rowAt = (place) =>
      place?.file === file && files[file].lines
        ? /** @type {HTMLElement} */ (list.children[place.line - 1])
        : undefined;
    rowAt(given)?.classList.add('given');
    for (const { place } of stack.slice(1)) rowAt(place)?.classList.add('caller');
    rowAt(line)?.classList.add('running');
    const row = rowAt(line) ?? rowAt(given);
    if (row) keepInView(list, row);
    return file;
  };
}

/** @param {HTMLElement} holder */
function makeRing(holder) {
  const hub = classed('div', 'hub');
  const phases = RING.map((name, index) => {
    const angle = (2 * Math.PI * index) / RING.length;
    const phase = classed('div', 'phase', name);
    Object.assign(phase.style, {
      left: `${50 + 50 * Math.sin(angle)}%`,
      top: `${50 - 50 * Math.cos(angle)}%`,
    });
    return phase;
  });
  holder.append(
    classed('div', 'panel panel-ring', Object.assign(make('div', hub, ...phases), { id: 'ring' })),
  );
  /** @param {Step} step */
  return ({ phase, turn, queue }) => {
    for (const each of phases) each.ariaCurrent = String(each.textContent === phase);
    const between = queue === 'nextTick' || queue === 'microtask' ? `\n${queue} queue` : '';
    hub.textContent = (phase === 'outside' ? 'outside\nthe loop' : `↻ turn ${turn}`) + between;
  };
}

/** @param {HTMLElement} holder @param {SourceFile[]} files */
function makeStackPanel(holder, files) {
  const list = make('ul');
  addPanel(holder, 'stack', 'Call stack', list);
  /** @param {Step} step @param {number} shownFile */
  return ({ stack }, shownFile) =>
    list.replaceChildren(
      ...stack.map(({ name, place }) =>
        make('li', make('span', name), placeLabel(files, place, shownFile)),
      ),
    );
}

/** @param {HTMLElement} holder @param {SourceFile[]} files @param {Record<string, string>} titles By list. */
function makeListPanels(holder, files, titles) {
  const lists = Object.entries(titles).map(([name, title]) => {
    const list = make('ul');
    return { name, title, list, heading: addPanel(holder, `list-${name}`, title, list) };
  });
  /** @param {import('./stepper').LoopSteps} loop @param {number} index @param {number} shownFile */
  return ({ items, unknown }, index, shownFile) => {
    const present = items.filter(({ from, to }) => from <= index && index < to);
    for (const { name, title, list, heading } of lists) {
      const own = present.filter((item) => item.list === name);
      const rows = own
        .slice(0, ITEMS_SHOWN)
        .map(({ text, note, place, from }) =>
          classed(
            'li',
            from === index ? 'new' : '',
            make('span', text),
            note ? make('b', note) : '',
            placeLabel(files, place, shownFile),
          ),
        );
      if (own.length > ITEMS_SHOWN)
        rows.push(make('li', `...and ${own.length - ITEMS_SHOWN} more`));
      heading.textContent = own.length > 1 ? `${title} (${own.length})` : title;
      list.replaceChildren(...rows);
      list.dataset.none = unknown.includes(name) ? 'unknown' : 'empty';
    }
  };
}

/** @param {HTMLElement} holder */
function makeOutputPanel(holder) {
  const box = make('pre');
  addPanel(holder, 'output', 'Output so far', box);
  /** @type {Step[] | undefined} */
  let shownSteps;
  /** @type {number[]} The step of each child. */
  let indexes = [];
  /** @param {Step[]} steps @param {number} index */
  return (steps, index) => {
    if (steps !== shownSteps) {
      box.replaceChildren();
      indexes = [];
    }
    shownSteps = steps;
    for (; Number(indexes.at(-1)) > index; indexes.pop()) box.lastChild?.remove();
    for (let at = (indexes.at(-1) ?? -1) + 1; at <= index; at++) {
      const { output = '', lostOutput, swap } = steps[at];
      if (output === '' && !lostOutput) continue;
      const piece = classed(
        'span',
        swap ? 'swap' : '',
        output,
        lostOutput ? make('i', `(${lostOutput})\n`) : '',
      );
      box.append(Object.assign(piece, { title: swap ?? '' }));
      indexes.push(at);
    }
    box.querySelector('.new')?.classList.remove('new');
    if (indexes.at(-1) === index) box.lastElementChild?.classList.add('new');
    box.scrollTop = box.scrollHeight;
  };
}
