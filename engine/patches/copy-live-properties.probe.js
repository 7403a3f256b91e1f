const source = () => ({
  get a() {
    Object.defineProperty(this, 'b', { enumerable: false });
    return delete this.c;
  },
  b: 2,
  c: 3,
  d: 4,
});
same(Object.keys(Object.assign({}, source())), ['a', 'd']);
same(Object.keys({ ...source() }), ['a', 'd']);
