// RFC 3339 allows small letters, however the text reaches Date.
class Later extends Date {}
for (const text of [
  '2020-01-02t03:04:05z',
  '2020-01-02T03:04:05.678z',
  '2020-01-02t03:04:05+02:00',
  '2020-01-02 03:04:05z',
  '2020-01-02tt03:04z',
  '2 Oct 2020 03:04 gmt',
]) {
  console.log(text, Date.parse(text), +new Date(text), +new Later(text));
}
console.log(Date.parse(), +new Date(5), typeof Date('t'), Date.length, Date.parse.name);
try {
  new Date('z').toISOString();
} catch (error) {
  console.log(`${error}`);
}
