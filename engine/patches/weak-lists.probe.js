const many = (make) => Array.from({ length: 40_000 }, make);

const key = {};
const maps = many(() => new WeakMap().set(key, 1));
same(maps.filter((map) => map.delete(key)).length, maps.length);

const [registry, other] = [new FinalizationRegistry(() => {}), new FinalizationRegistry(() => {})];
const objects = many(() => ({}));
for (const object of objects) registry.register(object, 0, object);
same(objects.filter((object) => registry.unregister(object)).length, objects.length);

for (const each of [registry, other, registry]) each.register(objects[0], {}, key);
same([registry.unregister(key), registry.unregister(key), other.unregister(key)], [true, false, true]);
registry.register(key, 0, {});

const chain = new WeakMap();
let first = Symbol();
for (let n = 0, last = first; n < 100_000; n++) chain.set(last, (last = Symbol()));
first = null; // eslint-disable-line no-useless-assignment -- it frees the chain
