'use strict';
// One row of the timeline. It is drawn a pixel column at a time, so a million bars cost no more than
// a thousand.
/* exported Row */
/* global bytesOf, firstAbove, formatMs, make */

const ROW_PX = 22;
const FAINTEST = 0.35;

/** As much of a label as fits. @param {CanvasRenderingContext2D} ctx @param {string} label @param {number} width */
function shorten(ctx, label, width) {
  const fullWidth = ctx.measureText(label).width;
  if (fullWidth <= width) return label;
  const length = Math.floor((label.length * width) / fullWidth) - 2;
  return length < 3 ? '' : `${label.slice(0, length).replace(/[ (:]+$/, '')}…`;
}

class Row {
  canvas = document.createElement('canvas');

  /** @param {import('./data').Row} row @param {string[]} texts @param {number} group @param {number} [cutMs] */
  constructor(row, texts, group, cutMs) {
    this.name = row.name;
    this.category = row.category;
    this.group = group;
    this.cutMs = cutMs;
    this.texts = texts;
    this.heading = make('span');
    this.canvas.dataset.category = row.category;
    this.labels = new Uint32Array(bytesOf(row.labels));
    this.starts = new Float64Array(bytesOf(row.startsMs));
    const durations = new Float32Array(bytesOf(row.durationsMs));
    this.ends = new Float64Array(durations.length);
    /** The total of the bars before each. */
    this.sums = new Float64Array(durations.length + 1);
    for (let i = 0; i < durations.length; i++) {
      this.ends[i] = this.starts[i] + durations[i];
      this.sums[i + 1] = this.sums[i] + durations[i];
    }
  }

  /** @param {number} bar */
  lengthOf(bar) {
    return this.ends[bar] - this.starts[bar];
  }

  /** The bar at that time or else the nearest within reach, or -1. @param {number} ms @param {number} reachMs */
  barNear(ms, reachMs) {
    const next = firstAbove(this.ends, ms);
    const aheadMs = Math.max((this.starts[next] ?? Infinity) - ms, 0);
    const behindMs = ms - (this.ends[next - 1] ?? -Infinity);
    if (Math.min(aheadMs, behindMs) > reachMs) return -1;
    return aheadMs <= behindMs ? next : next - 1;
  }

  /** @param {number} bar */
  describe(bar) {
    const text = this.texts[this.labels[bar]];
    const what = text.startsWith(this.name) ? text : `${this.name}: ${text}`;
    return `${what}; ${formatMs(this.lengthOf(bar))}, at ${this.starts[bar].toFixed(3)} ms`;
  }

  /** @param {CanvasRenderingContext2D} ctx @param {View} view @param {string} fill @param {string} ink */
  #drawBars(ctx, view, fill, ink) {
    const { starts, ends, sums } = this;
    const { width, height } = ctx.canvas;
    const [msPerPx, gap] = [view.spanMs / width, Math.round(2 * devicePixelRatio)];
    ctx.fillStyle = fill;
    for (let x = 0; x < width;) {
      const fromMs = view.fromMs + x * msPerPx;
      const first = firstAbove(ends, fromMs);
      if (first === ends.length) break;
      const left = Math.max(x, Math.floor((starts[first] - view.fromMs) / msPerPx));
      const right = Math.min(Math.floor((ends[first] - view.fromMs) / msPerPx), width);
      if (left >= width) break;
      if (right - left < 2) {
        // Bars thinner than a pixel must show, but not look as if they filled it.
        const last = firstAbove(starts, view.fromMs + (left + 1) * msPerPx);
        ctx.globalAlpha = Math.min(1, FAINTEST + (sums[last] - sums[first]) / msPerPx);
        ctx.fillRect(left, gap, 1, height - 2 * gap);
        x = left + 1;
        continue;
      }
      ctx.globalAlpha = 1;
      ctx.fillRect(left, gap, right - left - Number(right - left > 2 * gap), height - 2 * gap);
      const room = right - left - 4 * gap;
      if (room > 8 * gap) {
        ctx.fillStyle = ink;
        const text = shorten(ctx, this.texts[this.labels[first]], room);
        ctx.fillText(text, left + 2 * gap, height / 2, room);
        ctx.fillStyle = fill;
      }
      // The column in which it ends is left to the next bar.
      x = (starts[first + 1] - view.fromMs) / msPerPx < right + 1 ? right : right + 1;
    }
    ctx.globalAlpha = 1;
  }

  /** @param {View} view @param {number} widthPx @param {(name: string) => string} color @param {number} chosen A bar, or -1. */
  draw(view, widthPx, color, chosen) {
    const width = (this.canvas.width = Math.round(widthPx * devicePixelRatio));
    const height = (this.canvas.height = Math.round(ROW_PX * devicePixelRatio));
    const ctx = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    const xOf = (/** @type {number} */ ms) =>
      Math.min(Math.max(((ms - view.fromMs) / view.spanMs) * width, -9), width + 9);
    ctx.font = `${12 * devicePixelRatio}px system-ui, sans-serif`;
    ctx.textBaseline = 'middle';
    ctx.fillStyle = color('line');
    for (const { share } of view.ticks(widthPx))
      ctx.fillRect(Math.round(share * width), 0, 1, height);
    if (this.cutMs !== undefined) {
      const left = Math.max(xOf(this.cutMs), 0);
      ctx.fillStyle = color('panel');
      ctx.fillRect(left, 0, width, height);
      ctx.fillStyle = color('soft');
      const note = shorten(ctx, 'most runs are not recorded from here on', width - left - 16);
      ctx.fillText(note, left + 8, height / 2);
    }
    const fill = color(`bar-${this.category}`) || color('bar-other');
    this.#drawBars(ctx, view, fill, color(`on-${this.category}`) || '#fff');
    if (chosen < 0) return;
    const [left, right] = [xOf(this.starts[chosen]), xOf(this.ends[chosen])];
    ctx.strokeStyle = color('ink');
    ctx.lineWidth = 2 * devicePixelRatio;
    ctx.strokeRect(left, devicePixelRatio, Math.max(right - left, 1), height - ctx.lineWidth);
  }
}
