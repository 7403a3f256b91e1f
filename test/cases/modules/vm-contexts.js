// A context's globals are its sandbox's properties, and its built-ins are its own.
const vm = require('node:vm');
const sandbox = vm.createContext({ n: 1, gone: 0 });
vm.runInContext(
  'n += 1; var v = n; made = 3; function f() { return v; } let kept = 4; delete gone; globalThis.g = 5',
  sandbox,
);
console.log(Object.entries(sandbox).map(String).sort());
sandbox.v = 7;
sandbox.later = 8;
console.log(vm.runInContext('[f(), kept, later, typeof require, typeof process].join()', sandbox));
const bump = vm.runInContext('() => { n += extra; }', sandbox);
sandbox.extra = 10;
bump();
console.log(
  sandbox.n,
  vm.isContext(sandbox),
  vm.isContext({}),
  vm.runInNewContext('[]') instanceof Array,
);

const script = new vm.Script('count = (globalThis.count ?? 0) + 1');
console.log(
  script.runInThisContext(),
  script.runInThisContext(),
  script.runInNewContext({ count: 40 }),
);
console.log(vm.compileFunction('return a + b', ['a'], { contextExtensions: [{ b: 2 }] })(1));
const attempts = [
  () => new vm.Script('let let'),
  () => vm.runInNewContext('for (;;) try { for (;;); } catch {}', {}, { timeout: 5 }),
  () => vm.runInContext('1', {}),
];
for (const attempt of attempts)
  try {
    attempt();
  } catch (error) {
    console.log(error.name, error.code);
  }
console.log(
  /there\.js:\d+/.exec(
    vm.runInThisContext('\nnew Error().stack', { filename: 'there.js', lineOffset: 10 }),
  )[0],
);

// Declared globals follow the sandbox, and it follows them, between runs too.
{
  const shared = vm.createContext({});
  vm.runInContext(
    'var n = 0; function up() { return ++n } function twice() { up(); up() }',
    shared,
  );
  shared.twice();
  console.log(shared.n, (shared.n = 10), shared.up(), Object.keys(shared).sort());
  shared.up = () => (shared.n = -1);
  shared.twice();
  shared.peek = () => shared.n;
  console.log(vm.runInContext('var n; function up() { return n += 5 } twice(); peek()', shared));
  console.log(shared.up(), vm.runInContext('typeof up', vm.createContext({})));
}
