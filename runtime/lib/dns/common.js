'use strict';

// What `dns` and `dns/promises` both export.

const { getDefaultResultOrder, setDefaultResultOrder } = require('./lookup');

const FAULTS =
  'NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP ' +
  'CONNREFUSED TIMEOUT FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED ' +
  'LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED';
const RECORDS = ',4,6,Any,Caa,Cname,Mx,Naptr,Ns,Ptr,Soa,Srv,Tlsa,Txt';

const resolvers = () => require('./resolver');

/** @param {() => { prototype: object }} getClass Has the form of the queries that is wanted. */
function commonExports(getClass) {
  const names = [...RECORDS.split(',').map((record) => `resolve${record}`), 'reverse'];
  /** @type {(name: string) => (...args: unknown[]) => unknown} */
  const onShared =
    (name) =>
    (...args) =>
      Reflect.get(getClass().prototype, name).apply(resolvers().sharedResolver(), args);
  return {
    getDefaultResultOrder,
    setDefaultResultOrder,
    getServers: () => resolvers().sharedResolver().getServers(),
    setServers: (/** @type {string[]} */ servers) => resolvers().setSharedServers(servers),
    EOF: 'EOF',
    ...Object.fromEntries(FAULTS.split(' ').map((name) => [name, `E${name}`])),
    ...Object.fromEntries(names.map((name) => [name, onShared(name)])),
  };
}

module.exports = { commonExports };
