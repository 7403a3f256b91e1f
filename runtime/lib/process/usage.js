'use strict';

const native = require('../../bind/process');
const validate = require('../internal/validate');

const USAGE_FIELDS = `userCPUTime systemCPUTime maxRSS sharedMemorySize unsharedDataSize
unsharedStackSize minorPageFault majorPageFault swappedOut fsRead fsWrite ipcSent ipcReceived
signalsCount voluntaryContextSwitches involuntaryContextSwitches`.split(/\s/);

/** @param {boolean} ofThread */
function cpuMeter(ofThread) {
  return (since = { user: 0, system: 0 }) => {
    validate.checkObject(since, 'prevValue');
    validate.checkNumber(since.user, 'prevValue.user', 0);
    validate.checkNumber(since.system, 'prevValue.system', 0);
    const [user, system] = native.usage(ofThread);
    return { user: user - since.user, system: system - since.system };
  };
}

function memoryUsage() {
  const { rss, heapUsed, buffers } = native.memory();
  return { rss, heapTotal: heapUsed, heapUsed, external: buffers, arrayBuffers: buffers };
}
memoryUsage.rss = () => native.memory().rss;

module.exports = {
  availableMemory: () => native.memory().available,
  constrainedMemory: () => native.memory().constrained,
  cpuUsage: cpuMeter(false),
  memoryUsage,
  resourceUsage: () =>
    Object.fromEntries(native.usage(false).map((value, index) => [USAGE_FIELDS[index], value])),
  threadCpuUsage: cpuMeter(true),
};
