// `continue` may name any of a loop's labels.
/* eslint-disable no-unused-labels */
const vm = require('node:vm');

first: second: third: for (let i = 0; i < 3; i++) {
  console.log('pass', i);
  inner: other: while (true) {
    if (i === 0) continue first;
    if (i === 1) continue second;
    break inner;
  }
  console.log('continue first');
}

console.log(vm.runInNewContext('let n = 0; a: b: do { n++; continue a; } while (n < 3); n'));
try {
  new vm.Script('a: { b: for (;;) continue a; }');
} catch (error) {
  console.log(error.name);
}

(async () => {
  a: b: for await (const item of [1, 2]) {
    console.log('item', item);
    continue a;
  }
  const source = 'export let n = 0; a: b: for (const x of await [1, 2]) { n += x; continue a; }';
  console.log((await import(`data:text/javascript,${source}`)).n);
})();
