'use strict';
// The first JavaScript to run in a worker.

const { isObserved, workerRuns } = require('../../bind/observer');
const binding = require('../../bind/process');
const { takeFirstMessage } = require('../../bind/worker');
const { afterImports, prepareThread } = require('../main');
const settings = require('../main/settings');
const { pack, unpack } = require('../web/clone');
const { portOver } = require('../web/messaging');
const { serveMailbox } = require('./direct');
const { environmentData } = require('./inheritance');
const { Inlet, Outlet } = require('./pipes');

/** @import { Port } from '../../bind/message' */

/**
 * @typedef {object} Start What the parent sends.
 * @property {number} id
 * @property {string} name
 * @property {import('./inheritance').Entry} entry
 * @property {string[]} argv
 * @property {string[]} execArgv
 * @property {Map<string, string[]>} options
 * @property {unknown} data
 * @property {Map<unknown, unknown>} environmentData
 * @property {Record<string, number>} limits
 * @property {boolean} hasStdin
 * @property {boolean} tracksDescriptors
 * @property {[control: Port, messages: Port, mailbox: Port]} ports
 */

const MB = 2 ** 20;
const EVAL_NAME = '[worker eval]';

/** @param {Port} control */
function connect(control) {
  /** @param {unknown[]} words */
  const tell = (...words) => void control.post(pack(words));
  const waiting = new Set();
  /** @type {(name: string) => (isWaiting: boolean) => void} */
  const holder = (name) => (isWaiting) => {
    waiting[isWaiting ? 'add' : 'delete'](name);
    control[waiting.size > 0 ? 'ref' : 'unref']();
  };
  const pipes = {
    stdin: new Inlet('stdin', tell, holder('stdin')),
    stdout: new Outlet('stdout', tell, holder('stdout')),
    stderr: new Outlet('stderr', tell, holder('stderr')),
  };
  control.listen(
    (message) => {
      const [type, name, detail] = unpack(message)[0];
      if (type === 'chunk') pipes.stdin.onChunk(detail);
      else pipes[name === 'stdout' ? 'stdout' : 'stderr'].onTaken(detail);
    },
    () => {},
  );
  control.setStarted(true);
  return { tell, pipes };
}

/** @param {Record<string, number>} limits */
function applyLimits(limits) {
  if (limits.maxOldGenerationSizeMb > 0) {
    const youngMb = Math.max(limits.maxYoungGenerationSizeMb, 0);
    binding.setHeapLimit(Math.ceil(Math.min(limits.maxOldGenerationSizeMb + youngMb, MB) * MB));
  }
  return {
    ...limits,
    maxYoungGenerationSizeMb: Math.max(limits.maxYoungGenerationSizeMb, 0),
    maxOldGenerationSizeMb:
      limits.maxOldGenerationSizeMb > 0
        ? limits.maxOldGenerationSizeMb
        : Math.floor(binding.memory().heapLimit / MB),
    codeRangeSizeMb: Math.max(limits.codeRangeSizeMb, 0),
  };
}

/** @param {import('./inheritance').Entry} entry */
function run({ kind, text }) {
  if (kind === 'file') return require('../module/commonjs').runMain(text);
  if (kind === 'code') return require('../main/inline').runSource(text, EVAL_NAME);
  const { importModule, runAsEntry } = require('../module/esm');
  return runAsEntry(text, async () => {
    await importModule(text, `${binding.cwd()}/${EVAL_NAME}`);
  });
}

function main() {
  prepareThread();
  /** @type {Start} */
  const start = unpack(takeFirstMessage())[0];
  const { entry, ports, options } = start;
  const { tell, pipes } = connect(ports[0]);
  if (!start.hasStdin) pipes.stdin.onChunk(null);
  for (const name of ['--eval', '--print', '--title', '--test']) options.delete(name);
  for (const [name, values] of options) settings.options.set(name, values);
  for (const [key, value] of start.environmentData) environmentData.set(key, value);
  settings.execArgv = start.execArgv;
  const script = { file: [entry.text], code: [EVAL_NAME], url: [] }[entry.kind];
  settings.scriptArgv = [...script, ...start.argv];
  if (isObserved) workerRuns(script[0] ?? '');
  const worker = (settings.worker = {
    id: start.id,
    name: start.name,
    data: start.data,
    parentPort: portOver(ports[1]),
    resourceLimits: {},
    print: (name, text) => pipes[name].send(text),
    fail: (error) => tell('error', require('./failure').describeFailure(error)),
    adapt: (process) => require('./process').adaptProcess(process, pipes),
  });
  if (start.tracksDescriptors) require('../../bind/fs').trackDescriptors();
  if (options.size > 0) require('../main/options').actOnOptions();
  worker.resourceLimits = applyLimits(start.limits);
  serveMailbox(ports[2]);
  tell('online');
  if (options.has('--require')) require('../main/preload').requireAll(options.get('--require'));
  afterImports(() => run(entry));
}

module.exports = { main };
