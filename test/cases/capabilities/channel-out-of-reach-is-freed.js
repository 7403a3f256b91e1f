// Ports that nobody can reach do not pile up, but one with a message on its way still gets it.
(function () {
  const { port1, port2 } = new MessageChannel();
  port2.on('message', console.log).unref();
  port1.postMessage('delivered');
})();
require('node:v8').setFlagsFromString('--expose-gc');
const gc = globalThis.gc ?? require('node:vm').runInNewContext('gc');
gc();
const ports = [0, 1].map(() => new WeakRef(new MessageChannel().port1));
setTimeout(() => {
  gc();
  // Node keeps them.
  console.log(process.versions.gyre === undefined || ports.every((port) => !port.deref()));
}, 5);
