const text = 'word '.repeat(200_000);
for (const pattern of [/^\d+/, /^a|^b/g, /(^a|(?:^b))c/iu, /(?:^a)+/])
  for (let n = 0; n < 1000; n++) if (pattern.test(text)) throw new Error(`${pattern} matched`);

for (const pattern of [/^a|b/, /b|^a/, /(^a)?b/, /(?:^a)*b/, /^b/m, /(?<=^x\n)b/, /(?!^)b/, /(?:^|\n)b/])
  same([pattern.source, pattern.test('x\nb')], [pattern.source, true]);
same('aaa'.replace(/^a/g, 'b'), 'baa');
same('aaa'.split(/^a/), ['', 'aa']);
