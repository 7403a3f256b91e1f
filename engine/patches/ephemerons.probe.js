const keys = [{}, Symbol()];
const kept = new WeakMap();

function watch(key) {
  const owner = { cache: new WeakMap() };
  owner.cache.set(key, { owner });
  return new WeakRef(owner);
}
function watchKey() {
  const key = {};
  kept.set(key, { key });
  return new WeakRef(key);
}
const watched = [...keys.map(watch), watchKey()];

// This map is reached only through a value, and its own value must survive.
for (const key of keys) kept.set(key, new WeakMap([[key, { kept }]]));

// V8 keeps a WeakRef's target until the task ends.
(globalThis.setTimeout ?? ((action) => Promise.resolve().then(action)))(() => {
  gc();
  for (const reference of watched) same(reference.deref(), undefined);
  for (const key of keys) same(kept.get(key).get(key).kept, kept);
});
