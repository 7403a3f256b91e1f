'use strict';
// Unpacks, searches and words the page's figures.
/* exported bytesOf, firstAbove, formatMs, formatShare */

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

/** The index of the first number above that one, or else the length. @param {Float64Array} sorted @param {number} limit */
function firstAbove(sorted, limit) {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A duration, to three figures. @param {number} ms */
const formatMs = (ms) =>
  ms >= 999.5 ? `${Number((ms / 1000).toPrecision(3))} s` : `${Number(ms.toPrecision(3))} ms`;

/** @param {number} share */
const formatShare = (share) => `${(100 * share).toFixed(share < 0.095 ? 1 : 0)}%`;
