'use strict';
// Draws docs/performance.svg from the figures that the last full `make bench` saved.
const fs = require('node:fs');
const path = require('node:path');

const [WIDTH, LEFT, RIGHT, ROW] = [760, 170, 70, 19];
const [LOWEST, HIGHEST] = [0.01, 1000];
const PANELS = [
  {
    suite: 'exec',
    contender: 'Node 26 on libgyre',
    title: 'Node 26 with gyre exec against without',
  },
  { suite: 'loop', contender: 'libgyre', title: 'libgyre against libuv 1.52.1' },
  { suite: 'runtime', contender: 'gyre', title: 'The runtime against Node 26' },
];

const xOf = (ratio) =>
  Math.round(
    LEFT + ((WIDTH - LEFT - RIGHT) * Math.log(ratio / LOWEST)) / Math.log(HIGHEST / LOWEST),
  );
const text = (x, y, words, attributes = '') =>
  `<text x="${x}" y="${y}" ${attributes}>${words}</text>`;
const number = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 }).format;

const marks = [];
let y = 0;
for (const { suite, contender, title } of PANELS) {
  marks.push(text(10, (y += 1.6 * ROW), title, 'font-weight="bold"'));
  for (const { name, cells } of JSON.parse(
    fs.readFileSync(path.join(__dirname, `../build/bench/${suite}.json`)),
  )) {
    const { ratio } = cells[contender];
    const [from, to] = [xOf(Math.min(ratio, 1)), xOf(Math.max(ratio, 1))];
    y += ROW;
    marks.push(
      text(LEFT - 10, y, name, 'text-anchor="end"'),
      `<rect x="${from}" y="${y - 12}" width="${Math.max(to - from, 1)}" height="14" fill="${ratio < 1 ? '#d43c30' : '#238b57'}"/>`,
      text(to + 5, y, `${number(ratio)}×`),
    );
  }
}
const grid = [0.1, 1, 10, 100, 1000].flatMap((ratio) => [
  `<path d="M${xOf(ratio)} 36V${y + 10}" stroke="${ratio === 1 ? '#606a7c' : '#d9dee8'}"/>`,
  text(xOf(ratio), y + 26, `${ratio}×`, 'text-anchor="middle"'),
]);
fs.writeFileSync(
  path.join(__dirname, '../docs/performance.svg'),
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + 38}" width="${WIDTH}" font-family="sans-serif" font-size="13" fill="#1d2330">
<rect width="100%" height="100%" fill="#fff"/>
${[...grid, ...marks].join('\n')}
</svg>
`,
);
