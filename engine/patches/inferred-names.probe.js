const here = () => /at (.*?) \(/.exec(new Error().stack.split('\n')[2])?.[1];
const library = { tools: {} };
library.load = function () { return [here()][0]; };
library.tools.save = () => [here()][0];
function Shape() {
  this.draw = function () { return [here()][0]; };
}
Shape.prototype.area = function () { return [here()][0]; };
class Fields {
  own = here();
  static shared = here();
  static { this.block = here(); }
}
same([library.load(), (0, library.tools.save)(), new Shape().draw(), new Shape().area()], ['library.load', 'library.tools.save', 'Shape.draw', 'Shape.area']);
same([new Fields().own, Fields.shared, Fields.block], ['<instance_members_initializer>', '<static_initializer>', '<static_initializer>']);
same(library.load.name, '');
