const format = new Intl.DateTimeFormat('en-US', { timeZone: 'UTC' });
const [start, sameDay, end] = ['2007-01-10T10:00Z', '2007-01-10T20:00Z', '2008-11-20T00:00Z'].map(
  Date.parse,
);
console.log(format.formatRange(start, sameDay), escape(format.formatRange(start, end)));
console.log(
  format
    .formatRangeToParts(start, end)
    .map(({ type, source }) => `${type} ${source}`)
    .join(),
);
