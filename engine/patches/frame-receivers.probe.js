const caller = () => new Error().stack.split('\n')[2].split(' (')[0].trim();
class Store {
  constructor() {
    this.made = caller();
  }
  save() {
    return [caller()][0];
  }
  static open() {
    return [caller()][0];
  }
  get size() {
    return [caller()][0];
  }
  async load() {
    await 0;
    same(caller(), 'at Store.load');
  }
}
Store.prototype.alias = function other() {
  return [caller()][0];
};
const store = new Store();
same([store.made, store.save(), Store.open()], ['at new Store', 'at Store.save', 'at Store.open']);
same([store.alias(), store.size], ['at Store.other [as alias]', 'at get size']);
same([1].map(() => new Error().stack.split('\n')[2]), ['    at Array.map (<anonymous>)']);
same(JSON.parse('1', () => new Error().stack.split('\n')[2]), '    at JSON.parse (<anonymous>)');
store.load();
