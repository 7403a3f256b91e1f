'use strict';
// Compares each public module's names on Node and on the runtime. That a name exists says nothing
// of how complete the thing behind it is.
const { execFileSync } = require('node:child_process');
const { builtinModules } = require('node:module');
const { gyre, node26 } = require('./programs');

const MOST_LISTED = 12;

// Runs on each of the two.
function listNames(ids) {
  const ownNames = (holder) => Reflect.ownKeys(holder).filter((name) => typeof name === 'string');
  const table = {};
  for (const id of ids) {
    const exports = id === 'globalThis' ? globalThis : (process.getBuiltinModule(id) ?? {});
    const listsAll = id === 'globalThis' || process.versions.gyre;
    table[id] = (listsAll ? ownNames(exports) : Object.keys(exports)).filter(
      (name) => name[0] !== '_',
    );
  }
  require('node:fs').writeSync(1, JSON.stringify(table));
}

const modules = builtinModules.filter((id) => !id.startsWith('_') && id !== 'sys');
const ids = [...modules, 'globalThis'];
const [theirs, ours] = [node26, gyre].map((program) => {
  const code = `(${listNames})(${JSON.stringify(ids)})`;
  return JSON.parse(execFileSync(program, ['--no-warnings', '-e', code]));
});
// `-e` makes each module, and a module's own variables, global.
const fromEval = [...builtinModules, 'require', 'exports'].filter(
  (id) => !/^(?:console|crypto|process)$/.test(id),
);
theirs.globalThis = theirs.globalThis.filter((name) => !fromEval.includes(name));

const share = (have, all) => `${have} of ${all} | ${Math.floor((100 * have) / all)}%`;
const totals = { have: 0, all: 0 };
console.log('| Module | Names | Share | Missing |\n| --- | --: | --: | --- |');
for (const id of ids) {
  const all = theirs[id].length;
  const missing = theirs[id].filter((name) => !ours[id].includes(name));
  const listed = missing.slice(0, MOST_LISTED).map((name) => `\`${name}\``);
  if (missing.length > MOST_LISTED) listed.push(`${missing.length - MOST_LISTED} more`);
  console.log(`| \`${id}\` | ${share(all - missing.length, all)} | ${listed.join(', ')} |`);
  totals.have += all - missing.length;
  totals.all += all;
}
console.log(`| All | ${share(totals.have, totals.all)} | |`);
