'use strict';
// Where the time went: the samples of one loop in one stretch, as a flame graph and two tables.
/* exported showProfile */
/* global byId, bytesOf, firstAbove, formatMs, formatShare, make, showFlame */

const TABLE_ROWS = 12;
const STALLS_LISTED = 100;
const NO_ROUTE = '(no request known)';

/** @param {import('./data').Profile} profile */
const unpackProfile = (profile) => ({
  ...profile,
  times: new Float64Array(bytesOf(profile.timesMs)),
  weights: new Float32Array(bytesOf(profile.weightsMs)),
  stackOf: new Uint32Array(bytesOf(profile.stackNumbers)),
  routeOf: new Uint32Array(bytesOf(profile.routeNumbers)),
});

/** @template Key @param {Map<Key, number>} sums @param {Key} key @param {number} ms */
const addTo = (sums, key, ms) => sums.set(key, (sums.get(key) ?? 0) + ms);

/**
 * @param {ReturnType<typeof unpackProfile>} profile
 * @param {number[]} stretch From and to.
 * @param {string} [route] The only one whose stacks count.
 */
function sumSamples(profile, [fromMs, toMs], route) {
  const { times, weights, stackOf, routeOf } = profile;
  /** @type {[Map<number, number>, Map<string, number>]} */
  const [byStack, byRoute] = [new Map(), new Map()];
  const [first, end] = [firstAbove(times, fromMs), firstAbove(times, toMs)];
  for (let i = first; i < end; i++) {
    // The first may stand for work from before the stretch.
    const ms = Math.min(weights[i], times[i] - fromMs);
    const own = profile.routes[routeOf[i]] || NO_ROUTE;
    addTo(byRoute, own, ms);
    if (route === undefined || own === route) addTo(byStack, stackOf[i], ms);
  }
  const stacks = [...byStack].map(([stack, ms]) => ({
    frames: profile.stacks[stack].map((frame) => profile.frames[frame]),
    ms,
  }));
  return { stacks, byRoute, count: end - first };
}

/** @param {string} id @param {string[]} headings @param {(Node | string)[][]} rows */
function fillTable(id, headings, rows) {
  const line = (/** @type {string} */ tag, /** @type {(Node | string)[]} */ cells) =>
    make('tr', ...cells.map((cell) => make(tag, cell)));
  const more =
    rows.length > TABLE_ROWS
      ? [[`and ${rows.length - TABLE_ROWS} more`, ...headings.slice(1).fill('')]]
      : [];
  byId(id).hidden = rows.length === 0;
  byId(id).replaceChildren(
    make('thead', line('th', headings)),
    make('tbody', ...[...rows.slice(0, TABLE_ROWS), ...more].map((cells) => line('td', cells))),
  );
}

/** Time in a package or a built-in goes to the program's function that called it. @param {{ frames: import('./data').Frame[], ms: number }[]} stacks */
function showFunctions(stacks) {
  /** @type {Map<import('./data').Frame, number>[]} */
  const [own, total] = [new Map(), new Map()];
  for (const { frames, ms } of stacks) {
    const charged =
      frames.findLast(({ kind }) => kind === 'own') ??
      frames.findLast(({ kind }) => kind === 'package') ??
      frames[0];
    addTo(own, charged, ms);
    for (const frame of new Set(frames)) addTo(total, frame, ms);
  }
  const allMs = stacks.reduce((sum, { ms }) => sum + ms, 0);
  const rows = [...own]
    .sort((a, b) => b[1] - a[1])
    .map(([frame, ms]) => [
      make(
        'span',
        `${frame.name} `,
        Object.assign(make('span', frame.place), { className: 'hint' }),
      ),
      formatMs(ms),
      formatShare(ms / allMs),
      formatMs(Number(total.get(frame))),
    ]);
  fillTable(
    'by-function',
    ['Function, with its library calls', 'Own time', 'Share', 'With callees'],
    rows,
  );
}

/** @param {Map<string, number>} byRoute @param {string | undefined} chosen @param {(route?: string) => void} choose */
function showRoutes(byRoute, chosen, choose) {
  const allMs = [...byRoute.values()].reduce((sum, ms) => sum + ms, 0);
  const hasRoutes = chosen !== undefined || byRoute.size > Number(byRoute.has(NO_ROUTE));
  const rows = (hasRoutes ? [...byRoute] : [])
    .sort((a, b) => b[1] - a[1])
    .map(([route, ms], index) => {
      const button = Object.assign(make('button', route), {
        ariaPressed: String(route === chosen),
      });
      button.addEventListener('click', () => {
        choose(route === chosen ? undefined : route);
        byId('by-route').querySelectorAll('button')[index].focus();
      });
      return [button, formatMs(ms), formatShare(ms / allMs)];
    });
  fillTable('by-route', ['Route (press one to see it alone)', 'Time', 'Share'], rows);
}

/** @param {number} count @param {boolean} isSteady */
function describeSampling(count, isSteady) {
  const when = isSteady
    ? 'One is taken for about every 5 ms of work, and fewer late in a long stall.'
    : 'They were taken only while the loop was held up; trace with --html to sample all its work.';
  return count === 0
    ? `No sample fell in this stretch. ${when}`
    : `Estimated from ${count.toLocaleString('en')} sample${count > 1 ? 's' : ''}. ${when} Each keeps your nearest 12 frames.`;
}

/** @param {PageData} data @param {Timeline} timeline @returns {(group: number, startMs: number, endMs?: number) => void} Turns to a stall, or to any stretch. */
function showProfile({ groups }, timeline) {
  const [loops, scopes] = ['profile-loop', 'profile-scope'].map(
    (id) => /** @type {HTMLSelectElement} */ (byId(id)),
  );
  const profiles = groups.map(({ profile }) => profile && unpackProfile(profile));
  for (const [index, { name, profile }] of groups.entries())
    if (profile) loops.add(new Option(name, String(index)));
  if (loops.length === 0) return () => {};
  byId('profile').hidden = false;
  loops.hidden = groups.length === 1;

  /** @param {string} [route] */
  function update(route) {
    const profile = /** @type {ReturnType<typeof unpackProfile>} */ (profiles[Number(loops.value)]);
    const { fromMs, toMs } = timeline.view;
    const stretch = scopes.value === 'view' ? [fromMs, toMs] : scopes.value.split(' ').map(Number);
    const { stacks, byRoute, count } = sumSamples(profile, stretch, route);
    byId('profile-about').textContent = describeSampling(count, profile.isSteady);
    showFlame(stacks, route ?? 'all');
    showFunctions(stacks);
    showRoutes(byRoute, route, update);
  }

  /** @param {string} what @param {number} startMs @param {number} endMs */
  const optionFor = (what, startMs, endMs) =>
    new Option(
      `${what} of ${formatMs(endMs - startMs)} at +${(startMs / 1000).toFixed(2)} s`,
      `${startMs} ${endMs}`,
    );

  /** The longest first. */
  function stalls() {
    const row = timeline.rowsOf(Number(loops.value)).find(({ category }) => category === 'stall');
    const all = row ? Array.from(row.starts, (startMs, bar) => [startMs, row.ends[bar]]) : [];
    return all.sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
  }

  function listScopes() {
    scopes.replaceChildren(
      new Option('Whole run', '0 Infinity'),
      new Option('What the timeline shows', 'view'),
      ...stalls()
        .slice(0, STALLS_LISTED)
        .map(([startMs, endMs]) => optionFor('Stall', startMs, endMs)),
    );
  }

  loops.addEventListener('change', () => {
    listScopes();
    update();
  });
  scopes.addEventListener('change', () => update());
  timeline.view.listeners.push(() => scopes.value === 'view' && update());
  listScopes();
  update();
  return (group, startMs, endMs) => {
    if (!profiles[group]) return;
    loops.value = String(group);
    listScopes();
    const stall = stalls().find(([fromMs]) => Math.abs(fromMs - startMs) < 0.001);
    const option = stall
      ? optionFor('Stall', stall[0], stall[1])
      : optionFor('Stretch', startMs, endMs ?? startMs);
    if (![...scopes.options].some(({ value }) => value === option.value)) scopes.add(option);
    scopes.value = option.value;
    update();
  };
}
