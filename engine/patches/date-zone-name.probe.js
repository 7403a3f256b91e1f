setTimeZone('UTC');
same(String(new Date(0)), 'Thu Jan 01 1970 00:00:00 GMT+0000 (Coordinated Universal Time)');
setTimeZone('EST5EDT');
const summer = new Date(1.72e12);
same(summer.toTimeString(), '05:46:40 GMT-0400 (Eastern Daylight Time)');
same([summer.toDateString(), String(new Date(NaN))], ['Wed Jul 03 2024', 'Invalid Date']);
same(Date.parse(summer), 1.72e12);
