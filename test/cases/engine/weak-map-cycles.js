// An entry lives exactly as long as both its map and its key, whatever its value refers to.
const vm = require('node:vm');

if (!globalThis.gc) {
  const args = ['--expose-gc', __filename];
  process.exit(
    require('node:child_process').spawnSync(process.execPath, args, { stdio: 'inherit' }).status,
  );
}

const map = new WeakMap();
const other = new WeakMap();
const watched = {};
const watch = (name, object) => ((watched[name] = new WeakRef(object)), object);
const root = { held: {} };
const shared = { intact: true };

(function fill() {
  const own = watch('refers to its key', {});
  map.set(own, { own, shared });
  const [a, b] = [watch('ring through two maps', {}), {}];
  map.set(a, b);
  other.set(b, a);
  const same = watch('is its key', {});
  map.set(same, same);
  const doomed = {};
  doomed.self = doomed;
  map.set(doomed, shared);
  map.set(root.held, watch('key is alive', { key: root.held }));
  new WeakMap().set(root, watch('map is dead', { root }));

  // Each link is reachable only through the one before, and they are entered last first.
  const links = Array.from({ length: 5000 }, (_, index) => ({ index }));
  for (let i = links.length - 2; i >= 0; i--) (i % 2 ? map : other).set(links[i], links[i + 1]);
  const inner = new WeakMap([[links[1], watch('map behind a chain', {})]]);
  map.set(links.at(-1), inner);
  root.chain = links[0];

  const sandbox = watch('sandbox', { n: 1 });
  vm.runInNewContext('var m = n', sandbox);
})();

async function report() {
  for (let i = 0; i < 3; i++) await new Promise(setImmediate).then(() => globalThis.gc());
  console.log(Object.keys(watched).filter((name) => watched[name].deref()));
}

report()
  .then(() => {
    let link = root.chain;
    while ('index' in link) link = (link.index % 2 ? map : other).get(link);
    console.log(link instanceof WeakMap, map.get(root.held).key === root.held, shared);
    root.chain = root.held = null;
  })
  .then(report);
