// Text sorts, and numbers and dates print, as American English has them.
process.env.TZ = 'UTC';
const words = [
  'b',
  'A',
  'a',
  'B',
  'é',
  'e',
  'E',
  'f',
  '_x',
  '-x',
  '10',
  '9',
  'a b',
  'ab',
  'résumé',
  'resume',
  'Resume',
  '',
];
console.log(words.toSorted((a, b) => a.localeCompare(b)).join('|'));
console.log(
  ['v10', 'V9', 'v9.1', 'v009']
    .sort(new Intl.Collator('en', { numeric: true, sensitivity: 'base' }).compare)
    .join(),
);
console.log(
  ['base', 'accent', 'case', 'variant']
    .map((sensitivity) => ['á', 'A'].map((word) => 'a'.localeCompare(word, 'en', { sensitivity })))
    .join(' '),
);

console.log(
  [0, -0, 1234567.8915, -999.9999, 1e21, 1e-7, NaN, -Infinity, 12345678901234567890n]
    .map((n) => n.toLocaleString())
    .join(' '),
);
console.log(
  (1.005).toLocaleString('en-US', { maximumFractionDigits: 2 }),
  new Intl.NumberFormat('en', { minimumFractionDigits: 2 }).format(1000),
);
const date = new Date('2024-03-05T00:07:09Z');
console.log(
  date.toLocaleString(),
  date.toLocaleDateString('en-US'),
  date.toLocaleTimeString(),
  new Date(NaN).toLocaleString(),
);
console.log(String(Math.max));
