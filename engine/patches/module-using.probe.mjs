// Not for V8, which does not dispose of what a module exports.
const { first, log, names, nothing, renamed } = await import('../check/modules/exports-resources.mjs');
same([first.name, nothing, renamed.name], ['first', null, 'second']);
same(names(), ['first', 'second']);
same(log, ['second', 'first']);
