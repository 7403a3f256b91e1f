// Below a module's top level, every frame is one that a filter on "node:" removes.
const frames = new Error().stack.split('\n').slice(1);
console.log(
  frames
    .filter((frame) => !frame.includes('node:'))
    .map((frame) => frame.includes(import.meta.url)),
);
