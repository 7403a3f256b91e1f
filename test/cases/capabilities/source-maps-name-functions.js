// A source map gives a frame its function's original name, and util.getCallSites its place.
const { scratch } = require('./fixtures/tools.js');

const map = { version: 3, sources: ['app.ts'], names: ['original'], mappings: 'AAIEA;AACA' };
const root = scratch({
  'out.js': `function f() { return [new Error().stack, require('util').getCallSites(1, { sourceMap: true })[0]]; }
module.exports = f();
//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`,
});
process.setSourceMapsEnabled(true);
const [stack, { lineNumber }] = require(`${root}/out.js`);
console.log(stack.replaceAll(root, '').split('\n')[1], lineNumber);
