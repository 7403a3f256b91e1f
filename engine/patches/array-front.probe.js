// Not for V8, which moves the elements of a large array.

// An object that is only like an array takes the engine's general path, and serves as the model.
let seed = 1;
const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
for (let round = 0; round < 30; round++) {
  const [array, model] = [[], { length: 0 }];
  for (let step = 0; step < 80; step++) {
    const items = Array.from({ length: below(4) }, () => ({ step }));
    const method = ['shift', 'unshift', 'push', 'pop', 'splice', 'splice'][below(6)];
    if (method === 'splice') items.unshift(below(array.length + 1), below(3));
    same(array[method](...items), [][method].apply(model, items));
    if (below(20) === 0) {
      const index = array.length;
      for (const each of [array, model]) [each[index + 1], each[index], each.length] = [1, 2, index + 2];
    }
    same(array, Array.from(model));
  }
}
same(thrown(() => Object.freeze([1, 2]).unshift(0)).name, 'TypeError');
same(thrown(() => Object.seal([1, 2]).splice(0, 1)).name, 'TypeError');

const queue = new Array(200_000).fill(1);
for (let n = 0; n < 10_000; n++) {
  queue.push(queue.shift(), 1);
  queue.unshift(1, ...queue.splice(1, 1));
}
same(queue.length, 220_000);

const filledBackwards = [];
for (let n = 30_000; n-- > 0; ) filledBackwards[n] = n;
for (let n = 0; n < 30_000; n++) if (filledBackwards.shift() !== n) throw new Error(`lost ${n}`);
