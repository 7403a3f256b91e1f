'use strict';
// A Math.random that a seed decides, and the hash by which seeds and tests are known.

const { imul } = Math;

/** FNV-1a, from any starting number. @param {number} start @param {string} text */
function hash(start, text) {
  let bits = start ^ 0x811c9dc5;
  for (let at = 0; at < text.length; at++) bits = imul(bits ^ text.charCodeAt(at), 0x01000193);
  return bits >>> 0;
}

/** The same in any checkout. @param {{ file: string, title: string }} test */
function keyOfTest({ file, title }) {
  const text = `${file.slice(file.lastIndexOf('/') + 1)}\n${title}`;
  return [1, 2].map((start) => hash(start, text).toString(36)).join('_');
}

let state = 0;
/** @type {(() => void) | undefined} */
let onFirstDraw;

/** Mulberry32. */
function next() {
  state = (state + 0x6d2b79f5) | 0;
  let bits = imul(state ^ (state >>> 15), state | 1);
  bits ^= bits + imul(bits ^ (bits >>> 7), bits | 61);
  return ((bits ^ (bits >>> 14)) >>> 0) / 0x100000000;
}

function random() {
  onFirstDraw?.();
  onFirstDraw = undefined;
  return next() + next() / 0x100000000;
}

const seededRealms = new WeakSet();

/** A program's own stand-in for Math.random stays. @param {typeof globalThis} realm @param {number} seed @param {() => void} [onDraw] */
function seedRandom(realm, seed, onDraw) {
  state = seed;
  onFirstDraw = onDraw;
  const isNative = () => Function.prototype.toString.call(realm.Math.random).includes('[native');
  if (!seededRealms.has(realm) && isNative()) Reflect.set(realm.Math, 'random', random);
  seededRealms.add(realm);
}

module.exports = { hash, keyOfTest, seedRandom };
//# sourceURL=node:gyre/random
