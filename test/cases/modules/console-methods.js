// A console groups, counts and draws tables, and writes through a replaced stdout.write.
const { Console } = require('node:console');
console.log('a', 1, -0, null, undefined, true, 2n, '%s');
console.log('%s=%d %%', 'n', 3, 'more');
console.group('group');
console.info('two\nlines', { a: [1] });
console.groupEnd();
console.count();
console.count('x');
console.countReset();
console.count();
console.dir({ a: { b: {} } }, { depth: 0 });
console.table([{ a: 1, b: '世界' }, { a: 22 }, 5]);
console.table(new Map([['k', { x: 1 }]]));
console.table({ row: { a: 1, b: 2 } }, ['b']);

const own = new Console({ stdout: process.stdout, groupIndentation: 4 });
own.group();
own.assert(false, 'seen %d', 1);
console.log(own instanceof Console, console instanceof Console);

const { write } = process.stdout;
process.stdout.write = (text) => write.call(process.stdout, text.toUpperCase());
console.log('captured');
