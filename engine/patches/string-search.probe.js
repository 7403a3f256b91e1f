const needle = `${'a'.repeat(100_000)}b`;
for (const first of ['.', '€']) {
  const text = `${first}${'a'.repeat(500_000)}b.`;
  for (const form of [needle, `€${needle}`.slice(1)]) {
    same([text.indexOf(form), text.indexOf(form, 400_002)], [400_001, -1]);
    same([text.includes(form), text.includes(form, 400_002)], [true, false]);
    same(text.split(form)[1], '.');
  }
}
// Neither the low bytes of units nor bytes that straddle two of them are a match.
same('a'.repeat(20).indexOf('\u0161'.repeat(10)), -1);
same('\u0100\u0200'.repeat(10).indexOf('\u0001\u0002'.repeat(5)), -1);
same(['abc'.includes('', 9), 'abc'.includes('abcd'), 'abc'.startsWith('b', 1)], [true, false, true]);
