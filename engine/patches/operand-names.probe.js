/* eslint-disable no-unused-vars */
const user = { profile: {}, load() {} }, key = 'name', none = undefined, pass = () => 1;
for (const [source, message] of [
  ['user.save()', 'user.save is not a function'],
  ['user.profile.reload(none ? 1 : 2, user?.profile, none ?? 1, [...[1]], () => 1)', 'user.profile.reload is not a function'],
  ['none()', 'none is not a function'],
  ['(function (a, b, c, d, e) { var f, g; return g(f, e); })()', 'g is not a function'],
  ['(function (a, b, c, d, e) { var f = {}, g = 1; f[g][e]; f[g](); })()', "Cannot read properties of undefined (reading 'undefined')"],
  ['(function (a, b, c, d, e) { var f = {}, g = 1; f[g](); })()', 'f[g] is not a function'],
  ['(function (a, b, c, d, e) { e(); })()', 'e is not a function'],
  ['(function () { this.save(); }).call(user)', 'this.save is not a function'],
  ['user[key]()', 'user[key] is not a function'],
  ['user["save"]()', 'user.save is not a function'],
  ['user[300]()', 'user[300] is not a function'],
  ['pass().then(1)', 'pass(...).then is not a function'],
  ['user.load()()', 'user.load(...) is not a function'],
  ['(0, user.save)()', '(0 , user.save) is not a function'],
  ['user.save(...[1])', 'user.save is not a function'],
  ['user?.save()', 'user?.save is not a function'],
  ['user.save`text`', 'user.save is not a function'],
  ['"text".save()', '"text".save is not a function'],
  ['new Map().save()', '(intermediate value).save is not a function'],
  ['new user.profile(1)', 'user.profile is not a constructor'],
  ['new none(...[1])', 'none is not a constructor'],
  ['for (const item of user.profile);', 'user.profile is not iterable'],
  ['[...none]', 'none is not iterable'],
  ['const [first] = user', 'user is not iterable'],
  ['const [first] = pass()', 'pass is not a function or its return value is not iterable'],
  ['(([first]) => {})()', 'undefined is not iterable (cannot read property Symbol(Symbol.iterator))'],
  ['const { id } = user.owner', "Cannot destructure property 'id' of 'user.owner' as it is undefined."],
  ['let id; ({ id } = user.load())', "Cannot destructure property 'id' of 'user.load(...)' as it is undefined."],
  ['(({ id }) => {})()', "Cannot destructure property 'id' of 'undefined' as it is undefined."],
  ['const { owner: { id } } = user', "Cannot read properties of undefined (reading 'id')"],
  ['const {} = none', "Cannot destructure 'none' as it is undefined."],
  ['1n + pass()', 'Cannot mix BigInt and other types, use explicit conversions'],
  // Errors that only pass through an instruction keep their words.
  ['(() => { throw new TypeError("mine"); })()', 'mine'],
  ['[...{ [Symbol.iterator]() { throw new TypeError("it is not iterable"); } }]', 'it is not iterable'],
]) {
  const error = thrown(() => eval(source));
  same([source, error.name, error.message, error.stack.split('\n')[0]], [source, 'TypeError', message, `TypeError: ${message}`]);
}
