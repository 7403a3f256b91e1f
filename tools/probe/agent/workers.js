'use strict';
// Tells of the workers that a thread starts. Gets the agent into one whose `env` leaves out the
// tool's variables, and keeps them out of that worker's sight.

/** Holds the values that the program gave to the variables that were added. */
const LENT = 'GYRE_LENT';

const agent = `${__dirname}/gyre-agent.js`;

/** @param {NonNullable<ProxyHandler<any>['construct']>} construct */
function wrapWorker(construct) {
  const workers = require('node:worker_threads');
  const Worker = new Proxy(workers.Worker, { construct });
  Reflect.set(Worker.prototype, 'constructor', Worker);
  Reflect.set(workers, 'Worker', Worker);
}

/** Calls it before `new Worker` returns. @param {(threadId: number) => void} listener */
function onWorker(listener) {
  // Node 18 has no channel for this.
  if (process.versions.node.startsWith('18.')) {
    return wrapWorker((target, args, newTarget) => {
      const worker = Reflect.construct(target, args, newTarget);
      listener(worker.threadId);
      return worker;
    });
  }
  require('node:diagnostics_channel').subscribe('worker_threads', (/** @type {any} */ { worker }) =>
    listener(worker.threadId),
  );
}

/** @param {Record<string, string>} variables The tool's, apart from NODE_OPTIONS. */
function lendVariables(variables) {
  /** @param {any} env */
  function completed(env) {
    const options = `${env.NODE_OPTIONS ?? ''}`;
    if (env.GYRE_PLAN && options.includes('/gyre-agent.js')) return undefined;
    const NODE_OPTIONS = `--require "${agent.replace(/["\\]/g, '\\$&')}" ${options}`;
    const added = { ...variables, NODE_OPTIONS };
    const own = Object.keys(added).map((name) => (name in env ? [name, `${env[name]}`] : [name]));
    return { ...env, ...added, [LENT]: JSON.stringify(own) };
  }

  /** @param {any[]} args */
  function adapt(args) {
    const [file, options = {}] = args;
    const given = options === null ? undefined : (options.env ?? process.env);
    const env = typeof given === 'object' && completed(given);
    return env ? [file, { __proto__: options, env }] : args;
  }

  // A worker is named after the frame that starts it, and the runtime would take one in this file
  // for the program's, since it does not read a file's sourceURL.
  const construct = require('node:vm').runInThisContext(
    '(adapt) => (target, args, newTarget) => Reflect.construct(target, adapt(args), newTarget)',
    { filename: 'node:gyre/workers' },
  )(adapt);
  wrapWorker(construct);
}

/** Leaves a worker with the `env` that the program gave it. */
function returnVariables() {
  const { env } = process;
  for (const [name, value] of JSON.parse(env[LENT] ?? '[]')) {
    if (value === undefined) delete env[name];
    else env[name] = value;
  }
  delete env[LENT];
}

module.exports = { onWorker, lendVariables, returnVariables };
//# sourceURL=node:gyre/workers
