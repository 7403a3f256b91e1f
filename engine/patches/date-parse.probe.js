setTimeZone('UTC');
const read = (text) => new Date(text).toJSON();
for (const text of [
  '2020-01-02t15:04:05z',
  '2020-01-02T17:04:05.000+0200',
  '2020-1-2 15:04:05',
  '1/2/20, 3:04:05\u202fPM',
  'Thursday, 02-Jan-20 10:04:05 EST',
  'Thu Jan 02 2020 20:34:05 GMT+5:30 (India (Standard) Time)',
  `${' '.repeat(200)}2 January 2020 15:04:05`,
])
  same([text, read(text)], [text, '2020-01-02T15:04:05.000Z']);
same(read('chapter 2'), '2001-02-01T00:00:00.000Z');
for (const text of ['', '2020-13-01', '2020-01-02T15', '2 Jan 2020 noon', '2 Jan 2020 15:04 CET', '13/1/2020'])
  same([text, read(text)], [text, null]);
