'use strict';

// Exports of Node's that the runtime lacks. An ES module can still import them by name, as
// undefined, since a package that only might use one would otherwise fail to load.

const INSPECTOR = 'Network NetworkResources Session console open waitForDebugger';

/** @type {Record<string, string | undefined>} */
const ABSENT = {
  crypto: `Certificate argon2 argon2Sync checkPrime checkPrimeSync createMac decapsulate encapsulate
    generatePrime generatePrimeSync getMacs parsePKCS12 setEngine setFips`,
  http2: `connect createSecureServer createServer getDefaultSettings getPackedSettings
    getUnpackedSettings performServerHandshake`,
  inspector: INSPECTOR,
  'inspector/promises': INSPECTOR,
  module: 'register',
  process: 'dlopen finalization report',
  sea: 'getAsset getAssetAsBlob getAssetKeys getRawAsset',
  test: 'run snapshot',
  trace_events: 'createTracing',
  v8: `DefaultDeserializer DefaultSerializer Deserializer GCProfiler Serializer
    getHeapCodeStatistics getHeapSnapshot queryObjects writeHeapSnapshot`,
  vm: 'Module SourceTextModule SyntheticModule measureMemory',
  worker_threads: 'locks moveMessagePortToContext',
};

/**
 * @param {string} url Such as "node:v8".
 * @param {string} name
 */
function isAbsentExport(url, name) {
  return ABSENT[url.slice('node:'.length)]?.split(/\s+/).includes(name) ?? false;
}

module.exports = { isAbsentExport };
