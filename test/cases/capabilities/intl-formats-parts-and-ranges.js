// What V8 adds to ICU, and the formats that are put together from parts.
const parts = (list) =>
  console.log(list.map((part) => Object.values(part).join(':').replace(/\s/g, '_')).join(' '));
const dates = (options, locale = 'en') =>
  new Intl.DateTimeFormat(locale, { timeZone: 'UTC', ...options });

console.log(escape(dates({ timeStyle: 'short' }).format(0)), dates().format(Date.UTC(1500, 0)));
for (const hourCycle of ['h11', 'h12', 'h23', 'h24'])
  console.log(dates({ timeStyle: 'short', hourCycle }).format(0));
parts(dates({ calendar: 'hebrew', month: 'long' }).formatToParts(0));
parts(dates({ month: 'short', day: 'numeric' }).formatRangeToParts(0, 2e8));

// These changed their rules, or came to be, after the release of many a system's ICU.
for (const timeZone of ['America/Mexico_City', 'Africa/Cairo', 'america/ciudad_juarez']) {
  const clock = dates({ timeZone, timeStyle: 'short' }, 'en-GB');
  console.log(clock.format(Date.UTC(2024, 6)), clock.resolvedOptions().timeZone);
}
console.log(dates({ timeZone: 'America/Mexico_City', timeStyle: 'long' }).format(17e11 + 2e10));
process.env.TZ = 'Asia/Almaty';
const [date, kept] = [
  new Date(Date.UTC(2025, 0)),
  Intl.DateTimeFormat('de', { timeStyle: 'short' }),
];
console.log(date.getHours(), date.toLocaleTimeString('de'));
process.env.TZ = 'Asia/Tokyo';
console.log(kept.format(date), date.toLocaleTimeString('de'));

const numbers = (options) => new Intl.NumberFormat('en', options);
console.log(
  numbers({ maximumFractionDigits: 20 }).format('12345678901234567890123456789012345.05'),
);
console.log(
  numbers({ roundingIncrement: 5, minimumFractionDigits: 2, maximumFractionDigits: 2 }).format(
    1.03,
  ),
  numbers({ roundingMode: 'halfEven', maximumFractionDigits: 0 }).format(2.5),
  new Float32Array([0.5, 1000]).toLocaleString('de'),
);
parts(numbers({ style: 'unit', unit: 'meter' }).formatRangeToParts(-1, 1000n));
parts(new Intl.RelativeTimeFormat('en').formatToParts(1.5, 'days'));
parts(new Intl.ListFormat('en', { type: 'disjunction' }).formatToParts(new Set('ab')));
for (const style of ['long', 'digital'])
  console.log(new Intl.DurationFormat('en', { style }).format({ hours: -1, milliseconds: -1500 }));

const words = new Intl.Segmenter('en', { granularity: 'word' }).segment('It’s 👍🏽! '.repeat(40));
console.log([...words].length, words.containing(392).segment, words.containing(396).isWordLike);
