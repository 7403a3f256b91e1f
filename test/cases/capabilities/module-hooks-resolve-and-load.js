// module.registerHooks redirects and rewrites what is required and imported, last hook first.
const { registerHooks } = require('node:module');

const root = require('./fixtures/tools.js').scratch({
  'a.js': 'exports.word = "WORD";',
  'b.cjs': 'exports.word = "WORD";',
  'c.mjs': 'export const word = "WORD"; export { default as made } from "made:up";',
  'd.js': 'exports.word = "WORD";',
});
const replacer = (from, to) => (url, context, next) => {
  const loaded = next(url);
  return loaded.source ? { ...loaded, source: `${loaded.source}`.replace(from, to) } : loaded;
};
const hooks = [
  registerHooks({ load: replacer('WORD', 'first') }),
  registerHooks({ load: replacer('first', 'second') }),
  registerHooks({
    resolve: (specifier, context, next) =>
      specifier === 'made:up'
        ? { url: specifier, format: 'module-typescript', shortCircuit: true }
        : next(specifier.replace('~', root)),
    load: (url, { format }, next) =>
      url === 'made:up'
        ? { format, source: 'export default 1 as 1', shortCircuit: true }
        : next(url),
  }),
];
(async () => {
  console.log(require('~/a.js'), require('os') === require('node:os'));
  console.log((await import('~/b.cjs')).word, { ...(await import('~/c.mjs')) });
  for (const hook of hooks) hook.deregister();
  console.log(require(`${root}/d.js`));
  registerHooks({ resolve: () => ({ url: 'made:up' }) });
  await import('other').catch(({ code }) => console.log(code));
})();
