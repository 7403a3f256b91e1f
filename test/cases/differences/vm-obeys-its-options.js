// A context's own microtask queue, its ban on eval, its declarations and its right to import.
const vm = require('node:vm');

function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.code ?? error.name);
  }
}

const queued = vm.createContext({ seen: [] }, { microtaskMode: 'afterEvaluate' });
vm.runInContext('(async () => { await 0; seen.push("await"); })()', queued);
vm.runInContext('var go; new Promise((r) => (go = r)).then(() => seen.push("later"))', queued);
queued.go();
const endless = 'Promise.resolve().then(() => { for (;;); })';
attempt(() => vm.runInNewContext(endless, {}, { microtaskMode: 'afterEvaluate', timeout: 20 }));
attempt(() => vm.createContext({}, { microtaskMode: 'never' }));

for (const code of ['eval("1")', '(0, eval)("1")', 'Function("")'])
  attempt(() => vm.runInNewContext(code, {}, { contextCodeGeneration: { strings: false } }));

const sandbox = vm.createContext({ kept: 1, replaced: 2 });
vm.runInContext('var unset, kept; function replaced() {} eval("var inner = 3")', sandbox);
console.log({ ...sandbox }, vm.runInContext('"use strict"; [unset, (unset = 4)].join()', sandbox));

setImmediate(async () => {
  console.log(queued.seen);
  vm.runInContext('', queued);
  console.log(queued.seen);
  process.removeAllListeners('warning');
  for (const importModuleDynamically of [undefined, vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER]) {
    const loading = vm.runInThisContext('import("node:path")', { importModuleDynamically });
    console.log(await loading.then(({ sep }) => sep).catch(({ code }) => code));
  }
});
