// Objects that are built the same way many times share shapes, and must still change alone.
const repeat = (make) => Array.from({ length: 6 }, (_, i) => make(i));
const show = (value) => console.log(JSON.stringify(value));

const literals = repeat((i) => ({ a: i, b: 1, c: 2, d: 3, e: 4 }));
delete literals[3].b;
Object.freeze(literals[4]);
literals[4].a = literals[5].f = 'new';
show(literals);
show(repeat((i) => Object.keys(Object.defineProperty({ a: 1 }, 'b', { enumerable: i > 3 }))));
show(repeat((i) => Reflect.set(i > 3 ? Object.preventExtensions({ a: 1 }) : { a: 1 }, 'b', 2)));

// A setter that appears later takes the assignment.
class Point {
  constructor(x) {
    this.x = x;
    this.y = 0;
  }
}
repeat((i) => new Point(i));
Object.defineProperty(Point.prototype, 'y', {
  set(_) {
    console.log('setter');
  },
});
show(new Point(1));

const parents = [{ kind: 'first' }, { kind: 'second' }];
const moved = repeat((i) => Object.setPrototypeOf({ a: i, b: 0 }, parents[i > 3 ? 1 : 0]));
moved[2].c = 1;
delete moved[3].a;
show(moved.map((object) => [object, object.kind]));
show(Reflect.setPrototypeOf(parents[0], moved[2]));
show(repeat(() => Object.assign(Object.create(parents[0]), { a: 1, b: 2, c: 3 })).at(-1));

// Comparisons and lookups that the interpreter answers in line.
const values = [undefined, null, 0, '', 'ab', ['a', 'b'].join(''), 'ac', parents, Symbol.iterator];
for (const left of values)
  show(values.map((right) => `${+(left === right)}${+(left != right)}`).join(' '));
Object.defineProperty(String.prototype, 'first', {
  get() {
    return this[0];
  },
});
show(['ab'.first, 'ab'.length, Object.assign([], { push: 1 }).push]);
show(Object.setPrototypeOf([], null).push ?? 'none');
