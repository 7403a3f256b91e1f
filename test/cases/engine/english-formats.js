// Intl in American English: dates in named zones, money, lists and relative times.
process.env.TZ = 'Europe/Berlin';
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};

const date = new Date('2024-03-05T00:07:09.045Z');
for (const options of [
  {},
  { weekday: 'long', year: 'numeric', month: 'long', day: 'numeric' },
  { month: 'short', day: '2-digit', hour: 'numeric', minute: 'numeric' },
  { hour: '2-digit', minute: '2-digit', hour12: false, timeZone: 'utc' },
  { minute: 'numeric', second: 'numeric', fractionalSecondDigits: 2 },
  { dateStyle: 'full', timeStyle: 'full', timeZone: 'America/Los_Angeles' },
  { dateStyle: 'short' },
  { timeStyle: 'long', timeZone: '+05:30' },
  { timeZone: 'Nowhere/Land' },
  { timeZone: '../zoneinfo/UTC' },
  { month: 'longest' },
]) {
  const methods = ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'];
  const texts = methods.map((method) => attempt(() => date[method]('en-US', options)));
  console.log(
    texts.join(' | '),
    '|',
    attempt(() => Intl.DateTimeFormat('en', options).format(date)),
  );
}
// Either side of changes of the clocks, by the table and by the rule that follows it.
for (const timeZone of ['America/New_York', 'australia/sydney', 'Europe/London', 'Asia/Tokyo']) {
  const { format } = new Intl.DateTimeFormat('en-US', {
    timeZone,
    dateStyle: 'short',
    timeStyle: 'long',
  });
  for (const time of [
    '2021-03-14T07:00Z',
    '2050-03-13T07:00Z',
    '2050-04-02T16:00Z',
    '2050-10-30T01:00Z',
  ])
    console.log(format(Date.parse(time) - 1), '|', format(Date.parse(time)));
}
console.log(
  new Intl.DateTimeFormat(undefined, { era: 'short', year: 'numeric' }).formatToParts(-1e14),
);
console.log(
  Intl.DateTimeFormat('en-US').resolvedOptions(),
  Intl.DateTimeFormat.supportedLocalesOf('en-US'),
);

for (const options of [
  { style: 'currency', currency: 'usd' },
  { style: 'currency', currency: 'JPY', signDisplay: 'exceptZero' },
  { style: 'currency', currency: 'KWD' },
  { style: 'percent', maximumFractionDigits: 1 },
  { notation: 'compact' },
  { maximumSignificantDigits: 3, minimumIntegerDigits: 2, useGrouping: false },
  { style: 'currency' },
  { minimumFractionDigits: 3, maximumFractionDigits: 1 },
]) {
  const values = [0, -0.004, 1.005, 1234.5, 999999, -12345678901234567890n, '0.10', NaN];
  console.log(attempt(() => values.map(new Intl.NumberFormat('en-US', options).format).join(' ')));
}
console.log(
  Intl.NumberFormat('en')
    .formatToParts(-1234.5)
    .map(({ type }) => type)
    .join(),
);

console.log(['a', 'ab', 'abc'].map((items) => new Intl.ListFormat('en').format(items)));
console.log([1, 2, 11, 23].map((n) => new Intl.PluralRules('en', { type: 'ordinal' }).select(n)));
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
console.log(
  relative.format(-1, 'day'),
  relative.format(1, 'hour'),
  relative.format(-1200, 'years'),
);
