const refusal = (source, flags) => thrown(() => new RegExp(source, flags)).message;
same(refusal('(é', 'ig'), 'Invalid regular expression: /(é/gi: Unterminated group');
same(refusal('a', 'gg'), "Invalid flags supplied to RegExp constructor 'gg'");
for (const [source, reason] of [
  ['*.js', 'Nothing to repeat'],
  ['a)', "Unmatched ')'"],
  ['C:\\', '\\ at end of pattern'],
  [`[${'a'.repeat(300)}`, 'Unterminated character class'],
  ['[z-a]', 'Range out of order in character class'],
])
  same(refusal(source), `Invalid regular expression: /${source}/: ${reason}`);
