function survives(action) {
  try {
    action();
  } catch (error) {
    same(error.name, 'RangeError');
  }
}

let iterator = [1].values();
for (let n = 0; n < 100_000; n++) iterator = iterator.drop(0);
survives(() => iterator.next());

let target = function () {};
for (let n = 0; n < 200_000; n++) target = new Proxy(target, {});
survives(() => [].map.call(Object.assign([], { constructor: target }), String));
