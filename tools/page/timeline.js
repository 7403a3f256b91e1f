'use strict';
// The timeline. uPlot gives the axis, cursor and zoom; the lanes are drawn a pixel column at a time,
// so a million events cost no more than a thousand.
/* exported showTimeline */
/* global uPlot, byId */

/** @typedef {ReturnType<typeof unpackLane>} Lane */

const LANE_PX = 22;
const NAMES_PX = 130;
const AXIS_PX = 36;
const EVENTS_SEARCHED = 64;
const FAINTEST = 0.3;
/** @type {Record<string, string>} */
const LANE_COLORS = {
  stall: '#d43c30',
  waiting: '#aab2c0',
  timers: '#d98a00',
  poll: '#238b57',
  check: '#2f6fe0',
  close: '#a0522d',
  JavaScript: '#8a4fd3',
  pool: '#0e8f9e',
};

/** @param {import('./data').Lane} lane */
function unpackLane(lane) {
  /** @param {string} base64 */
  const bytesOf = (base64) => {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes.buffer;
  };
  const starts = new Float64Array(bytesOf(lane.startsMs));
  const durations = new Float32Array(bytesOf(lane.durationsMs));
  // They come in order of their ends, with any nested ones first.
  const ends = starts.map((start, i) => start + durations[i]);
  return { ...lane, starts, ends, labels: new Uint32Array(bytesOf(lane.labels)) };
}

/** The first event that ends after that time. @param {Float64Array} ends @param {number} ms */
function firstEndingAfter(ends, ms) {
  let [low, high] = [0, ends.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ends[middle] <= ms) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The innermost event within a stretch of time, or -1. @param {Lane} lane @param {number} fromMs @param {number} toMs */
function eventAt({ starts, ends }, fromMs, toMs) {
  const first = firstEndingAfter(ends, fromMs);
  for (let i = first; i < Math.min(first + EVENTS_SEARCHED, starts.length); i++)
    if (starts[i] < toMs) return i;
  return -1;
}

/** The share of a stretch that events fill, judged by the first few. @param {Lane} lane @param {number} fromMs @param {number} toMs */
function shareFilled({ starts, ends }, fromMs, toMs) {
  const first = firstEndingAfter(ends, fromMs);
  let filledMs = 0;
  for (let i = first; i < starts.length && starts[i] < toMs; i++) {
    filledMs += Math.min(ends[i], toMs) - Math.max(starts[i], fromMs);
    if (i === first + EVENTS_SEARCHED) return filledMs / (ends[i] - fromMs);
  }
  return filledMs / (toMs - fromMs);
}

/** As much of a label as fits. @param {CanvasRenderingContext2D} ctx @param {string} label @param {number} width */
function shorten(ctx, label, width) {
  const fullWidth = ctx.measureText(label).width;
  if (fullWidth <= width) return label;
  const length = Math.floor((label.length * width) / fullWidth) - 2;
  return length < 4 ? '' : `${label.slice(0, length).replace(/[ (]+$/, '')}…`;
}

/** @param {import('uplot')} plot @param {Lane} lane @param {number} top @param {string[]} labels */
function drawBars({ ctx, bbox, scales }, lane, top, labels) {
  const { min = 0, max = 1 } = scales.x;
  const msPerPx = (max - min) / bbox.width;
  const [height, gap] = [LANE_PX * devicePixelRatio, 2 * devicePixelRatio];
  for (let x = 0, width = 1; x < bbox.width; x += width, width = 1) {
    const fromMs = min + x * msPerPx;
    const index = eventAt(lane, fromMs, fromMs + msPerPx);
    if (index < 0) continue;
    width = Math.max(1, Math.min(Math.round((lane.ends[index] - min) / msPerPx), bbox.width) - x);
    // Events shorter than a pixel must show, but not look as if they filled it.
    const share = width > 1 ? 1 : shareFilled(lane, fromMs, fromMs + msPerPx);
    ctx.globalAlpha = Math.min(1, FAINTEST + share);
    ctx.fillStyle = LANE_COLORS[lane.category] ?? '#6b7a99';
    const isWide = width > 2 * gap;
    ctx.fillRect(
      bbox.left + x + Number(isWide),
      top + gap,
      width - Number(isWide),
      height - 2 * gap,
    );
    if (!isWide) continue;
    const room = width - 4 * gap;
    ctx.fillStyle = '#fff';
    ctx.fillText(
      shorten(ctx, labels[lane.labels[index]], room),
      bbox.left + x + 2 * gap,
      top + height / 2,
      room,
    );
  }
}

/** @param {import('uplot')} plot @param {Lane[]} lanes @param {string[]} labels @param {string} ink */
function drawLanes(plot, lanes, labels, ink) {
  const { ctx, bbox } = plot;
  const [height, namesEnd] = [LANE_PX * devicePixelRatio, bbox.left - 8 * devicePixelRatio];
  ctx.save();
  ctx.font = `${12 * devicePixelRatio}px system-ui, sans-serif`;
  ctx.textBaseline = 'middle';
  for (const [row, lane] of lanes.entries()) {
    const top = bbox.top + row * height;
    Object.assign(ctx, { fillStyle: ink, textAlign: 'right', globalAlpha: 1 });
    ctx.fillText(lane.name, namesEnd, top + height / 2, namesEnd);
    ctx.textAlign = 'left';
    drawBars(plot, lane, top, labels);
  }
  ctx.restore();
}

/** @param {PageData} data @returns {(fromMs: number, toMs: number) => void} Zooms to a stretch. */
function showTimeline(data) {
  const lanes = data.lanes.map(unpackLane);
  const totalMs = Math.max(0.001, ...lanes.map(({ ends }) => ends.at(-1) ?? 0));
  const holder = byId('timeline');
  const color = (/** @type {string} */ name) => getComputedStyle(holder).getPropertyValue(name);
  const size = () => ({ width: holder.clientWidth, height: lanes.length * LANE_PX + AXIS_PX });

  /** @param {import('uplot')} self */
  function describePointed(self) {
    const { left = -1, top = -1 } = self.cursor;
    const lane = lanes[Math.floor(top / LANE_PX)];
    const index =
      lane && left >= 0
        ? eventAt(lane, self.posToVal(left - 1, 'x'), self.posToVal(left + 1, 'x'))
        : -1;
    if (index < 0) return;
    const [startMs, endMs] = [lane.starts[index], lane.ends[index]];
    byId('pointed').textContent =
      `${lane.name}: ${data.labels[lane.labels[index]]}; ${(endMs - startMs).toFixed(3)} ms, at ${startMs.toFixed(3)} ms`;
  }

  const plot = new uPlot(
    {
      ...size(),
      padding: [0, 30, 0, NAMES_PX],
      legend: { show: false },
      cursor: { y: false, points: { show: false } },
      scales: { x: { time: false } },
      series: [{}, { show: false }],
      axes: [
        {
          size: AXIS_PX,
          space: 90,
          stroke: color('--soft'),
          grid: { stroke: color('--line'), width: 1 },
          values: (_, ticks) => ticks.map((ms) => `${Number(ms.toFixed(3))} ms`),
        },
        { show: false },
      ],
      hooks: {
        draw: [(self) => drawLanes(self, lanes, data.labels, color('--ink'))],
        setCursor: [describePointed],
      },
    },
    [
      [0, totalMs],
      [0, 0],
    ],
    holder,
  );

  /** @param {number} fromMs @param {number} toMs */
  function zoom(fromMs, toMs) {
    const spanMs = Math.min(Math.max(toMs - fromMs, 0.005), totalMs);
    const min = Math.min(Math.max(fromMs, 0), totalMs - spanMs);
    plot.setScale('x', { min, max: min + spanMs });
    holder.ariaLabel = `Timeline from ${min.toFixed(1)} to ${(min + spanMs).toFixed(1)} ms`;
  }
  /** @param {number} factor @param {number} shift In widths of the view. @param {number} [aboutMs] */
  function move(factor, shift, aboutMs) {
    const { min = 0, max = 1 } = plot.scales.x;
    const centre = aboutMs ?? (min + max) / 2;
    const offset = centre + shift * (max - min);
    zoom(offset + (min - centre) * factor, offset + (max - centre) * factor);
  }

  plot.over.addEventListener('wheel', (event) => {
    event.preventDefault();
    move(
      1.002 ** event.deltaY,
      event.deltaX / holder.clientWidth,
      plot.posToVal(event.offsetX, 'x'),
    );
  });
  /** @type {Record<string, [factor: number, shift: number]>} */
  const keys = {
    '+': [0.5, 0],
    '=': [0.5, 0],
    '-': [2, 0],
    ArrowLeft: [1, -0.2],
    ArrowRight: [1, 0.2],
  };
  holder.addEventListener('keydown', (event) => {
    if (!keys[event.key]) return;
    event.stopPropagation();
    move(...keys[event.key]);
  });
  byId('whole').addEventListener('click', () => zoom(0, totalMs));
  addEventListener('resize', () => plot.setSize(size()));
  return zoom;
}
