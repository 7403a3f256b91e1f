// Sorting makes Node's comparator calls and gives its order, even if the comparator contradicts itself.
let state = 1;
const random = (limit) => (state = (state * 48271) % 2147483647) % limit;

const shapes = {
  shuffled: () => random(1e6),
  ties: () => random(4),
  'nearly sorted': (index) => (random(20) === 0 ? random(2000) : index),
  descending: (index) => -(index >> 1),
  'runs of many lengths': (index, previous) =>
    random(90) === 0 ? random(3000) : previous + random(30),
};
const comparators = {
  sound: (x, y) => x - y,
  'never 0': (x, y) => (x > y ? 1 : -1),
  boolean: (x, y) => x > y,
  'sometimes lying': (x, y) => (random(30) === 0 ? y - x : x - y),
  random: () => random(3) - 1,
};

for (const [shape, makeKey] of Object.entries(shapes)) {
  for (const [name, compare] of Object.entries(comparators)) {
    const digests = [Array, Uint16Array].map((Type) => {
      let digest = 0;
      const note = (place) => (digest = (Math.imul(digest, 31) + place) | 0);
      for (const length of [0, 1, 2, 3, 7, 8, 9, 63, 64, 65, 129, 300 + random(1500)]) {
        const keys = [];
        while (keys.length < length) keys.push(makeKey(keys.length, keys.at(-1) ?? 0));
        Type.from(keys.keys())
          .sort((x, y) => (note(x), note(y), compare(keys[x], keys[y])))
          .forEach(note);
      }
      return digest;
    });
    console.log(shape, '|', name, '|', ...digests);
  }
}
