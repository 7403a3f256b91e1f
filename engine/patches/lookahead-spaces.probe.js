for (const space of '\xa0\u2003\u3000\ufeff') {
  const run = (source) => eval(source.replaceAll(' ', space));
  same(run('(a => a)(1) + ((a) => a)(2)'), 3);
  same(run('(async function f() {})').constructor.name, 'AsyncFunction');
  same(run('for (const a of [4]) a'), 4);
}
same(thrown(() => eval('a\u2028=> a')).name, 'SyntaxError');
