'use strict';
// The timeline. uPlot gives the axis, cursor and zoom; the lanes are drawn a pixel column at a time,
// so a million events cost no more than a thousand.
/* exported showTimeline */
/* global uPlot, byId */

const LANE_PX = 22;
const NAMES_PX = 130;
const AXIS_PX = 36;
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

/** The innermost event within a stretch of time, or -1. @param {ReturnType<typeof unpackLane>} lane @param {number} fromMs @param {number} toMs */
function eventAt({ starts, ends }, fromMs, toMs) {
  const first = firstEndingAfter(ends, fromMs);
  for (let i = first; i < Math.min(first + 64, starts.length); i++) if (starts[i] < toMs) return i;
  return -1;
}

/** @param {import('uplot')} plot @param {ReturnType<typeof unpackLane>[]} lanes @param {string[]} labels @param {string} ink */
function drawLanes({ ctx, bbox, scales }, lanes, labels, ink) {
  const { min = 0, max = 1 } = scales.x;
  const msPerPx = (max - min) / bbox.width;
  const height = bbox.height / lanes.length;
  const gap = 2 * devicePixelRatio;
  ctx.save();
  Object.assign(ctx, {
    font: `${12 * devicePixelRatio}px system-ui, sans-serif`,
    textBaseline: 'middle',
  });
  for (const [row, lane] of lanes.entries()) {
    const top = bbox.top + row * height;
    Object.assign(ctx, { fillStyle: ink, textAlign: 'right' });
    ctx.fillText(lane.name, bbox.left - 4 * gap, top + height / 2, bbox.left - 4 * gap);
    for (let x = 0, width; x < bbox.width; x += width) {
      const index = eventAt(lane, min + x * msPerPx, min + (x + 1) * msPerPx);
      width =
        index < 0
          ? 1
          : Math.max(1, Math.min(Math.floor((lane.ends[index] - min) / msPerPx), bbox.width) - x);
      if (index < 0) continue;
      ctx.fillStyle = LANE_COLORS[lane.category] ?? '#6b7a99';
      ctx.fillRect(bbox.left + x, top + gap, width > 4 ? width - 1 : width, height - 2 * gap);
      const fits = Math.floor((width - 4 * gap) / (3.5 * gap));
      Object.assign(ctx, { fillStyle: '#fff', textAlign: 'left' });
      if (fits >= 5)
        ctx.fillText(
          labels[lane.labels[index]].slice(0, fits),
          bbox.left + x + 2 * gap,
          top + height / 2,
          width - 4 * gap,
        );
    }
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
