// Not for V8, which copies the text each time.
for (const unit of ['x', '€']) {
  let text = unit.repeat(2_000_000);
  for (let n = 0; n < 20_000; n++) {
    text += `${n};`;
    if (!text.endsWith(`${n};`)) throw new Error(`lost ${n}`);
  }

  // Two texts that continue the same one stay apart.
  const branches = ['a', 'b', '\u1234'].map((end) => text + end);
  for (let pass = 0; pass < 2; pass++)
    same(
      branches.map((branch) => branch.slice(-3)),
      ['9;a', '9;b', '9;\u1234'],
    );
  same(text.slice(-3), '99;');
}
