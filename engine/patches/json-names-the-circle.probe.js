class Link {}
const lines = (value) => thrown(() => JSON.stringify(value)).message.split('\n');

const ring = new Link();
ring.list = [0, { a: { b: Object.assign(new Link(), { back: ring }) } }];
same(lines({ outside: ring }), [
  'Converting circular structure to JSON',
  "    --> starting at object with constructor 'Link'",
  "    |     property 'list' -> object with constructor 'Array'",
  "    |     index 1 -> object with constructor 'Object'",
  '    |     ...',
  "    |     property 'b' -> object with constructor 'Link'",
  "    --- property 'back' closes the circle",
]);

const self = [];
self.push(self);
same(lines(self).slice(1), ["    --> starting at object with constructor 'Array'", '    --- index 0 closes the circle']);
