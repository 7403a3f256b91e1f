Error.prepareStackTrace = (error, sites) => sites;
const caller = () => new Error().stack[1];
class Ledger {
  constructor() {
    this.site = caller();
  }
  post() {
    return [caller()][0];
  }
}
const describe = (site) => [site.getTypeName(), site.getFunctionName(), site.getMethodName(), site.isConstructor(), site.isToplevel(), site.getLineNumber()];
same(describe(new Ledger().site), [null, 'Ledger', null, true, false, 5]);
same(describe(new Ledger().post()), ['Ledger', 'post', 'post', false, false, 8]);
same(describe((function plain() { return [caller()][0]; }).call(null)), [null, 'plain', null, false, true, 14]);
same(describe([0].map(() => [caller()][0]).map(() => new Error().stack[1])[0]), ['Array', 'map', 'map', false, false, null]);
same(new Ledger().post().getThis(), undefined);
same(new Ledger().post().getEnclosingLineNumber(), 7);
same(/^Ledger\.post \(.*call-sites\.probe\.js:8:13\)$/.test(new Ledger().post()), true);
