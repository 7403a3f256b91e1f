/* eslint-disable no-unassigned-vars, no-unused-vars, getter-return, no-const-assign, constructor-super, no-this-before-super */
const says = (action, message) => same(thrown(action).message, message);
const loop = {};
loop.self = loop;
says(() => new Array(-1), 'Invalid array length');
says(() => new Date(NaN).toISOString(), 'Invalid time value');
says(() => Object.keys(null), 'Cannot convert undefined or null to object');
says(() => { early; let early; }, "Cannot access 'early' before initialization");
says(() => globalThis.none.key, "Cannot read properties of undefined (reading 'key')");
says(() => (null.key = 1), "Cannot set properties of null (setting 'key')");
says(() => globalThis.none[1]++, "Cannot read properties of undefined (reading '1')");

const constant = 1, frozen = Object.freeze({ key: 1 });
class Account {
  #balance;
  #audit() {}
  get id() {}
  static read = (other) => other.#balance;
  static write = (other) => (other.#balance = 1);
  static call = (other) => other.#audit();
}
says(() => (constant = 2), 'Assignment to constant variable.');
const saysIfStrict = (source, message) => says(() => eval(`'use strict'; ${source}`), message);
saysIfStrict('frozen.key = 2', "Cannot assign to read only property 'key' of object '#<Object>'");
saysIfStrict('Object.freeze([]).length = 1', "Cannot assign to read only property 'length' of object '[object Array]'");
saysIfStrict('frozen[Symbol.iterator] = 2', 'Cannot add property Symbol(Symbol.iterator), object is not extensible');
saysIfStrict('delete frozen.key', "Cannot delete property 'key' of #<Object>");
saysIfStrict('new Account().id = 1', 'Cannot set property id of #<Account> which has only a getter');
saysIfStrict('"text".key = 1', "Cannot create property 'key' on string 'text'");
says(() => Object.defineProperty(frozen, 'key', { value: 2 }), 'Cannot redefine property: key');
says(() => Object.defineProperty(frozen, 'more', {}), 'Cannot define property more, object is not extensible');

says(() => Account(), "Class constructor Account cannot be invoked without 'new'");
says(() => Map(), "Constructor Map requires 'new'");
says(() => class extends undefined {}, 'Class extends value undefined is not a constructor or null');
says(() => new (class extends Account { constructor() { this.key; } })(), "Must call super constructor in derived class before accessing 'this' or returning from derived constructor");
says(() => new (class extends Account { constructor() { super(); super(); } })(), 'Super constructor may only be called once');
says(() => Account.read({}), 'Cannot read private member #balance from an object whose class did not declare it');
says(() => Account.read(), "Cannot read properties of undefined (reading '#balance')");
says(() => Account.write({}), 'Cannot write private member #balance to an object whose class did not declare it');
says(() => Account.call({}), 'Receiver must be an instance of class Account');

says(() => 'key' in 'text', "Cannot use 'in' operator to search for 'key' in text");
says(() => frozen instanceof 1, "Right-hand side of 'instanceof' is not an object");
says(() => frozen instanceof frozen, "Right-hand side of 'instanceof' is not callable");
says(() => [1].map('text'), 'string "text" is not a function');
says(() => new Map(1), 'number 1 is not iterable (cannot read property Symbol(Symbol.iterator))');
says(() => Array.from(), 'undefined is not iterable (cannot read property Symbol(Symbol.iterator))');
says(() => [].reduce(says), 'Reduce of empty array with no initial value');
says(() => `${Symbol()}`, 'Cannot convert a Symbol value to a string');
says(() => `${Object.create(null)}`, 'Cannot convert object to primitive value');
says(() => +1n, 'Cannot convert a BigInt value to a number');
says(() => 1n / 0n, 'Division by zero');
same(thrown(() => JSON.stringify(loop)).message.split('\n')[0], 'Converting circular structure to JSON');
same(new TypeError('circular reference').message, 'circular reference');
