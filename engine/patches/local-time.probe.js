setTimeZone('EST5EDT');
const utcHours = (month, day) => [1, 2, 3, 5].map((hour) => new Date(2024, month, day, hour, 30).getUTCHours());
same(utcHours(2, 10), [6, 7, 7, 9]);
same(utcHours(10, 3), [5, 7, 8, 10]);
same(new Date(2024, 0, 1e15).getTime(), NaN);
