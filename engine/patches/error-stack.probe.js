const heading = (error) => error.stack.split('\n')[0];
const names = (error) => error.stack.match(/(?<=at )\w+(?= \()/g);
class Invalid extends Error {
  constructor(message) {
    super(message);
    this.name = 'Invalid';
  }
}
function make() {
  return [new Invalid('bad')][0];
}
same([heading(make()), names(make())[0]], ['Invalid: bad', 'make']);
same(Object.getOwnPropertyNames(new Error('x')), ['stack', 'message']);
same(Object.getOwnPropertyNames(thrown(() => null.x)), ['stack', 'message']);
same(names(thrown(function reader() { null.x; }))[0], 'reader');

const read = new Error('first');
heading(read);
read.message = 'second';
same(heading(read), 'Error: first');
same(heading(Object.create(read)), 'Error: first');
read.stack = undefined;
same(thrown(() => { throw read; }).stack, undefined);

const plain = { name: 'Plain', message: 'text' };
(function outer() {
  (function inner() { Error.captureStackTrace(plain, inner); })();
})();
same([heading(plain), names(plain)[0], Reflect.ownKeys(plain)], ['Plain: text', 'outer', ['name', 'message', 'stack']]);
Error.captureStackTrace(plain, function absent() {});
same(Object.freeze(plain).stack, 'Plain: text');
same(thrown(() => Error.captureStackTrace(Object.freeze({}))).name, 'TypeError');

const deep = (n) => (n > 0 ? [deep(n - 1)][0] : new Error());
Error.stackTraceLimit = Infinity;
same(names(deep(200)).filter((name) => name === 'deep').length, 201);
Error.stackTraceLimit = 0;
same(new Error('none').stack, 'Error: none');
Error.stackTraceLimit = undefined;
same(new Error().stack, undefined);
Error.stackTraceLimit = 1;

const original = Error.prepareStackTrace;
const late = make();
Error.prepareStackTrace = (error, sites) => `${original(error, sites)}\n${heading(new Error('inner'))}`;
same(late.stack.replace(/ \(.*/, ''), 'Invalid: bad\n    at make\nError: inner');
