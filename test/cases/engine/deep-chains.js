// However long a chain is, using it gives a result or a RangeError, and dropping it is safe.
function chain(first, link, length = 50_000) {
  let last = first;
  for (let n = 0; n < length; n++) last = link(last);
  return last;
}
const nested = () => chain([], (inner) => [inner]);
const proxies = () =>
  chain(
    function () {},
    (target) => new Proxy(target, {}),
  );
const bound = () =>
  chain(
    function () {},
    (target) => Object.defineProperty(target.bind(), 'name', { value: '' }),
  );

function* holding(value) {
  yield value;
}
function* delegating(inner) {
  yield* inner;
}

const uses = {
  'iterator helpers': () => chain([1].values(), (inner) => inner.map(String)).next(),
  'yield*': () => chain([1].values(), delegating).next(),
  'calling proxies': () => proxies()(),
  'reading proxies': () => proxies().name,
  'calling bound functions': () => bound()(),
  'instanceof bound functions': () => ({}) instanceof bound(),
  flat: () => nested().flat(Infinity),
  join: () => nested().join(),
  'JSON.parse': () => JSON.parse('['.repeat(50_000) + ']'.repeat(50_000)),
  structuredClone: () => structuredClone(nested()),
  ropes: () => chain('x'.repeat(9000), (text) => `(${text})`).indexOf('x'),
  closures: () => chain(null, (previous) => () => previous),
  generators: () => chain(null, holding),
  promises: () => chain(new Promise(() => {}), (previous) => previous.then(String)),
  'WeakMap entries': () => {
    const map = new WeakMap();
    return chain({}, (previous, key = {}) => map.set(key, previous) && key);
  },
};

for (const [name, use] of Object.entries(uses)) {
  try {
    use();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  console.log(name);
}
