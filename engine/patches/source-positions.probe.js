/* eslint-disable no-unused-vars, getter-return */
function fail() { throw new Error(); }
class Failing { constructor() { fail(); } }
const pass = () => 1;
const item = { fail, catch: fail, inner: {}, get broken() { fail(); }, set broken(value) { fail(); } };
// Each "@" marks where the frame of the evaluated code is.
for (const marked of [
  '@fail(pass(), item)', 'item.@fail(1,\n pass())', 'item?.@fail(pass())', 'item.catch@(1)', 'item["fail"]@(pass())',
  '(0, item.fail)@(pass())', 'item.fail?.@(pass())', '@fail(...[pass()])', 'item.fail@`${pass()}`',
  'pass(@new Failing(pass()))', 'pass(@new Failing)', 'item\n .inner\n .none\n .@deeper', 'item.none.@length',
  'item.none@[pass()]', 'item.@broken.more', 'item.broken @= pass()', 'item.none.key @= pass()',
  '1n @+ pass()', 'item @instanceof item', 'const { @key } = item.none', '"é😀" + `\n é` + pass("é") + @fail()',
  '[`\n`, @fail()]', '/* é\n */ 1<=2 && @missing',
]) {
  const lines = marked.split('@')[0].split('\n');
  const { stack } = thrown(() => eval(marked.replace('@', '')));
  same([marked, /<anonymous>:(\d+:\d+)/.exec(stack)[1]], [marked, `${lines.length}:${lines.at(-1).length + 1}`]);
}
same(/<anonymous>:(\d+:\d+)/.exec(thrown(() => eval('new (class extends Failing {\n})')).stack)[1], '1:6');
