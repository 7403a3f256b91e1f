'use strict';
// The flame graph. Each frame is a button, so it follows the theme and takes the keyboard's focus.
/* exported showFlame */
/* global byId, formatMs, formatShare, make */

/**
 * @typedef {import('./data').Frame} Frame
 * @typedef {{ frame: Frame, ms: number, parent?: Call, children: Map<Frame, Call> }} Call
 */

const NARROWEST_SHARE = 0.003;
const NARROWEST_NAMED_PX = 30;

/** @param {{ frames: Frame[], ms: number }[]} stacks @param {string} name Of the root. */
function callTree(stacks, name) {
  /** @type {Call} */
  const root = { frame: { name, place: '', kind: 'built-in' }, ms: 0, children: new Map() };
  for (const { frames, ms } of stacks) {
    let call = root;
    root.ms += ms;
    for (const frame of frames) {
      const child = call.children.get(frame) ?? { frame, ms: 0, parent: call, children: new Map() };
      call.children.set(frame, child);
      child.ms += ms;
      call = child;
    }
  }
  return root;
}

/** Where each call goes, with `widened` and its callers at full width. @param {Call} widened */
function placeCalls(widened) {
  /** @type {{ call: Call, depth: number, left: number, width: number }[]} */
  const places = [];
  const callers = [];
  for (let call = widened.parent; call; call = call.parent) callers.unshift(call);
  for (const [depth, call] of callers.entries()) places.push({ call, depth, left: 0, width: 1 });
  /** @param {Call} call @param {number} depth @param {number} left */
  const place = (call, depth, left) => {
    if (call.ms < NARROWEST_SHARE * widened.ms) return;
    places.push({ call, depth, left, width: call.ms / widened.ms });
    for (const child of [...call.children.values()].sort((a, b) => b.ms - a.ms)) {
      place(child, depth + 1, left);
      left += child.ms / widened.ms;
    }
  };
  place(widened, callers.length, 0);
  return places;
}

/** @param {Call} root @param {Call} widened @returns {HTMLElement} The widened one's button. */
function drawFlame(root, widened) {
  const holder = byId('flame');
  const widthPx = holder.clientWidth;
  const places = placeCalls(widened);
  const buttons = places.map(({ call, depth, left, width }) => {
    const { name, place, kind } = call.frame;
    const words = `${name} ${place}`.trim();
    const text = `${words}: ${formatMs(call.ms)}, ${formatShare(call.ms / root.ms)}`;
    const button = make('button', width * widthPx < NARROWEST_NAMED_PX ? '' : words);
    Object.assign(button, {
      className: kind,
      ariaLabel: text,
      tabIndex: call === widened ? 0 : -1,
    });
    Object.assign(button.style, {
      top: `calc(${depth} * var(--row))`,
      left: `${100 * left}%`,
      width: `${100 * width}%`,
    });
    for (const type of ['pointerenter', 'focus'])
      button.addEventListener(type, () => (byId('flame-pointed').textContent = text));
    button.addEventListener('click', () => drawFlame(root, call).focus());
    return button;
  });
  holder.replaceChildren(...buttons);
  holder.style.height = `calc(${Math.max(...places.map(({ depth }) => depth)) + 1} * var(--row))`;
  holder.onkeydown = (event) => {
    const index = buttons.findIndex((button) => button === event.target);
    const { call, depth } = places[index];
    /** @type {Record<string, number>} */
    const next = {
      ArrowUp: places.findIndex((each) => each.call === call.parent),
      ArrowDown: places.findIndex((each) => each.call.parent === call),
      ArrowLeft: places.findLastIndex((each, i) => i < index && each.depth === depth),
      ArrowRight: places.findIndex((each, i) => i > index && each.depth === depth),
    };
    if (event.key === 'Escape') drawFlame(root, root).focus();
    else if (event.key in next) buttons[next[event.key]]?.focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return buttons[places.findIndex(({ call }) => call === widened)];
}

/** @param {{ frames: Frame[], ms: number }[]} stacks @param {string} name For all of them. */
function showFlame(stacks, name) {
  const root = callTree(stacks, name);
  for (const id of ['flame', 'flame-pointed', 'flame-keys']) byId(id).hidden = !(root.ms > 0);
  if (root.ms > 0) byId('flame-pointed').textContent = drawFlame(root, root).ariaLabel;
}
