// NestJS has a field of this name.
class Wrapper {
  static async;
  async;
  other = async => async + 1;
  async method() {}
}
outer: inner: for (const step of [1, 2]) if (step === 1) continue outer; else continue inner;
console.log(Object.keys(Wrapper), Object.keys(new Wrapper()), new Wrapper().other(1), new Wrapper().method());
