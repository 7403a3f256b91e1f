'use strict';
// Writes a seeded program that keeps its own account of its stack and its queues, and prints that.

const HEAD = `'use strict';
const fs = require('node:fs');
const stack = ['(script)'], handles = {}, gates = [];
const waits = { nextTick: [], microtask: [], timer: [], immediate: [] };
const drop = (name) => Object.values(waits).forEach((list) => list.includes(name) && list.splice(list.indexOf(name), 1));
const begin = (name) => (drop(name), (stack.length = 0), stack.push(name));
const state = (line) => JSON.stringify({ line, stack: stack.toReversed(), waits });`;

function randomProgram(seed) {
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const functions = [];
  const clearable = [];

  function define(depth, first = 'begin', last = '') {
    const name = `f${functions.length}`;
    const index = functions.push('') - 1;
    functions[index] = `function ${name}() {\n${first}('${name}');\n${body(depth + 1)}\n${last}}`;
    return name;
  }
  const queued = (list, call) => (depth) => {
    const name = define(depth);
    if (list === 'timer' || list === 'immediate') clearable.push([name, list]);
    return `waits.${list}.push('${name}'), (handles.${name} = ${call(name)});`;
  };
  const statements = [
    queued('nextTick', (name) => `process.nextTick(${name})`),
    queued('microtask', (name) => `queueMicrotask(${name})`),
    queued('microtask', (name) => `Promise.resolve().then(${name})`),
    queued('timer', (name) => `setTimeout(${name}, ${[0, 5, 30][below(3)]})`),
    queued('immediate', (name) => `setImmediate(${name})`),
    (depth) => `fs.stat(__filename, ${define(depth)});`,
    (depth) => `${define(depth, 'stack.push', 'stack.pop();\n')}();`,
    (depth) => {
      const name = define(depth);
      return `new Promise((open) => gates.push(['${name}', open])).then(${name});`;
    },
    () => 'if (gates.length > 0) waits.microtask.push(gates[0][0]), gates.shift()[1]();',
    () => {
      const [name, list] = clearable[below(clearable.length || 1)] ?? ['none', 'timer'];
      return `drop('${name}'), ${list === 'timer' ? 'clearTimeout' : 'clearImmediate'}(handles.${name});`;
    },
  ];
  function body(depth) {
    const count = depth === 0 ? 9 : depth < 3 ? below(4) : 0;
    const lines = Array.from({ length: count }, () => statements[below(statements.length)](depth));
    return [...lines, 'console.log(state(LINE));'].join('\n');
  }

  const main = body(0);
  return [HEAD, main, ...functions]
    .join('\n')
    .split('\n')
    .map((line, index) => line.replace('LINE', index + 1))
    .join('\n');
}

module.exports = { randomProgram };
