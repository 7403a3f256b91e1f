for (const loop of ['for (const x of [1, 2])', 'for (const x in [1, 2])', 'while (n < 2)'])
  same(eval(`let n = 0; a: b: c: ${loop} { n++; d: e: for (;;) continue a; } n`), 2);
same(eval('let n = 0; a: b: do { n++; break a; } while (n < 3); n'), 1);
for (const source of ['a: { b: for (;;) continue a; }', 'for (;;) a: b: { continue a; }', 'a: if (1) b: for (;;) continue a;'])
  same(thrown(() => eval(source)).name, 'SyntaxError');
