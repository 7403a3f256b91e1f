// Stacks have V8's form and true positions, and honour the three Error hooks.
const path = require('node:path');
const top = (error, count = 1) => error.stack.split('\n').slice(0, count + 1)
  .map((line) => line.replace(__dirname, '').replace(/:\d+\)$/, ')'));
class Mine extends TypeError {
  constructor(message) {
    super(message);
  }
}
function make() {
  return new Mine('two');
}
function hidden(target) {
  Error.captureStackTrace(target, hidden);
  return target;
}
function caller() {
  const made = hidden({ name: 'Named', message: 'plain object' });
  return made;
}
console.log(top(make()), top(caller()), Object.getOwnPropertyNames(make()).sort());

Error.stackTraceLimit = 0;
console.log(new RangeError('no frames').stack);
Error.stackTraceLimit = 10;

const original = Error.prepareStackTrace;
Error.prepareStackTrace = (error, sites) => sites;
const [site] = make().stack;
Error.prepareStackTrace = original;
console.log(path.basename(site.getFileName()), site.getLineNumber(), site.getFunctionName(), site.isEval());

const faults = [() => absent, () => undefined.x, () => (null.y = 1), () => new Array(-1), function endless() { endless(); }]; // eslint-disable-line no-undef
for (const fault of faults) {
  try { fault(); } catch (error) { console.log(error.constructor.name, error.stack.split('\n')[0]); }
}
const depth = (n) => (n === 0 ? 0 : 1 + depth(n - 1));
console.log(depth(9000));
