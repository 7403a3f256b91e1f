const pieces = [...'abc'].map((letter) => letter.repeat(600));
let text = '';
for (let n = 0; n < 150_000; n++) text += pieces[n % 3];
same(text.length, 90_000_000);

// Growing at both ends, and by doubling.
let small = '';
const parts = [];
for (let n = 0; n < 3000; n++) {
  const piece = String(n).padEnd(n % 7 ? 520 : 3, '.');
  small = n % 5 < 2 ? piece + small : small + piece;
  parts[n % 5 < 2 ? 'unshift' : 'push'](piece);
  if (n % 1000 === 500) [small] = [small + small, parts.push(...parts)];
}
same(small === parts.join(''), true);
