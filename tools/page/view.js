'use strict';
// The stretch of time that the timeline shows.
/* exported View */

const SHORTEST_VIEW_MS = 0.005;
const TICK_GAP_PX = 80;

class View {
  fromMs = 0;
  /** @type {(() => void)[]} Called once a frame at most. */
  listeners = [];
  #isPending = false;

  /** @param {number} totalMs */
  constructor(totalMs) {
    this.totalMs = totalMs;
    this.spanMs = totalMs;
  }

  get toMs() {
    return this.fromMs + this.spanMs;
  }

  changed() {
    if (this.#isPending) return;
    this.#isPending = true;
    requestAnimationFrame(() => {
      this.#isPending = false;
      for (const listener of this.listeners) listener();
    });
  }

  /** @param {number} fromMs @param {number} spanMs */
  set(fromMs, spanMs) {
    this.spanMs = Math.min(Math.max(spanMs, SHORTEST_VIEW_MS), this.totalMs);
    this.fromMs = Math.min(Math.max(fromMs, 0), this.totalMs - this.spanMs);
    this.changed();
  }

  /** Shows that stretch with some of what surrounds it. @param {number} startMs @param {number} durationMs */
  frame(startMs, durationMs) {
    this.set(startMs - 0.2 * durationMs, 1.4 * durationMs);
  }

  /** @param {number} factor Of the span. @param {number} [about] The share of the width that stays put. */
  zoom(factor, about = 0.5) {
    const spanMs = Math.max(this.spanMs * factor, SHORTEST_VIEW_MS);
    this.set(this.fromMs + about * (this.spanMs - spanMs), spanMs);
  }

  /** @param {number} widths */
  move(widths) {
    this.set(this.fromMs + widths * this.spanMs, this.spanMs);
  }

  /** Round times, each with its share of the width. @param {number} widthPx */
  ticks(widthPx) {
    const leastMs = (this.spanMs * TICK_GAP_PX) / Math.max(widthPx, TICK_GAP_PX);
    const power = 10 ** Math.floor(Math.log10(leastMs));
    const stepMs = power * ([1, 2, 5].find((each) => each * power >= leastMs) ?? 10);
    const ticks = [];
    for (let i = Math.ceil(this.fromMs / stepMs); i * stepMs < this.toMs; i++) {
      const ms = Number((i * stepMs).toFixed(4));
      const text = stepMs >= 100 && this.toMs >= 1000 ? `${ms / 1000} s` : `${ms} ms`;
      ticks.push({ share: (ms - this.fromMs) / this.spanMs, text });
    }
    return ticks;
  }
}
