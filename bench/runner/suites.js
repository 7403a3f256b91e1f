'use strict';
// What is measured, and on what. A suite's first contender is the baseline of its ratios.
const path = require('node:path');
const http = require('./http');
const measure = require('./measure');

const built = (name) => path.join(__dirname, '../../build', name);
const gyre = built('bin/gyre');
// The official build, which most people run. conda-forge's takes three times as long to start.
const node = measure.script(`node_modules/node-linux-${process.arch}/bin/node`);
const bunPackage = `@oven/bun-linux-${process.arch === 'arm64' ? 'aarch64' : process.arch}`;
const bun = measure.script(`node_modules/${bunPackage}/bin/bun`);
const ECHOES = ['tcp-echo-1', 'tcp-echo-256', 'udp-echo'];

function libraries(program) {
  const command = [built(`bench/${program}`)];
  const LD_PRELOAD = built('lib/libgyre.so');
  return [
    { name: 'libuv', command },
    { name: 'libgyre', command, env: { LD_PRELOAD } },
    { name: 'libgyre, epoll', command, env: { LD_PRELOAD, GYRE_POLLER: 'epoll' } },
  ];
}

const runtimes = [
  { name: 'Node 26', command: [node] },
  { name: 'gyre', command: [gyre] },
  { name: 'Bun', command: [bun] },
];
const traced = (name, target) => ({ name, command: [gyre, 'trace', ...target], isWrapper: true });
const nodeOnGyre = { name: 'Node 26 on libgyre', command: [gyre, 'exec', '--', node] };

function loopWorkloads() {
  const names = measure.output(libraries('loopbench')[0], ['--list']).trim().split('\n');
  return names.map((name) => ({
    name,
    isClose: /^(tcp|udp)-/.test(name),
    run: (contender) => measure.selfReported(contender, name),
  }));
}

const sized = (name, counts, ...args) =>
  counts.map((count) => ({
    name: `${name}-${count}`,
    run: (contender) => measure.selfReported(contender, ...args, String(count)),
  }));
const served = (name) => ({ name, runAll: (contenders) => http.throughput(contenders, name) });
const closeHello = { ...served('http-hello'), isClose: true };
const scripted = (name) => ({
  name,
  run: (contender) => measure.selfReported(contender, measure.script(`js/${name}.js`)),
});

const realProgram = (name, file, ...args) => ({
  name,
  run: (contender) => measure.program(contender, measure.script(file), ...args),
});
const fileWorkloads = [served('static-files'), ...['walk-tree', 'read-in-turn'].map(scripted)];
const onOverlay = ({ name, command }) => ({
  name,
  command: [measure.script('runner/on-overlay'), ...command],
});

module.exports = [
  {
    name: 'programs',
    workloads: [
      realProgram(
        'mocha',
        '../node_modules/mocha/bin/mocha.js',
        measure.script('programs/sum.spec.js'),
      ),
      realProgram('express-first-reply', 'programs/first-reply.js'),
      realProgram('prettier', '../node_modules/prettier/bin/prettier.cjs', __filename),
    ],
    contenders: [...runtimes, { name: 'gyre, first run', command: [gyre], isCold: true }],
    showsValues: true,
  },
  {
    name: 'loop',
    workloads: loopWorkloads(),
    contenders: [
      ...libraries('loopbench'),
      { name: 'libev', command: [built('bench/echo-libev')], only: ECHOES },
      { name: 'libevent', command: [built('bench/echo-libevent')], only: ECHOES },
    ],
    checksNoise: true,
  },
  {
    name: 'runtime',
    workloads: [
      { name: 'startup', run: measure.startup },
      { name: 'memory', run: measure.memory },
      ...['http-hello', 'express-hello'].map(served),
      ...['immediate-chain', 'timers-1m', 'readfile-small'].map(scripted),
      ...['nexttick-chain', 'await-chain', 'hot-loop', 'collector-pause'].map(scripted),
    ],
    contenders: runtimes,
    checksNoise: true,
  },
  {
    name: 'exec',
    workloads: [closeHello, ...fileWorkloads, scripted('run-commands')],
    contenders: [runtimes[0], nodeOnGyre],
    checksNoise: true,
  },
  {
    name: 'overlay',
    workloads: fileWorkloads,
    contenders: [runtimes[0], nodeOnGyre].map(onOverlay),
    showsMean: true,
  },
  {
    name: 'trace-runtime',
    workloads: [closeHello],
    contenders: [runtimes[1], traced('gyre trace', [])],
    checksNoise: true,
  },
  {
    name: 'trace-node',
    workloads: [closeHello],
    contenders: [runtimes[0], traced('gyre trace -- node', ['--', node])],
    checksNoise: true,
  },
  {
    name: 'scale',
    workloads: [
      ...sized('timers', [1e6, 1e7], 'timers'),
      ...sized('connections', [900, 9000], 'connections'),
      ...sized('pool-jobs', [1e5, 1e6], 'pool-jobs'),
      ...sized('timer-lateness', [300], 'timer-lateness'),
    ],
    contenders: libraries('scalebench').slice(0, 2),
    showsValues: true,
  },
  {
    name: 'body',
    workloads: sized('http-body', [64, 640], measure.script('scale/http-body.js')),
    contenders: runtimes.slice(0, 2),
    showsValues: true,
  },
  {
    name: 'latency',
    workloads: [1, 256].map((connections) => ({
      name: `http-connections-${connections}`,
      runAll: (contenders) => http.latency(contenders, connections),
    })),
    contenders: [runtimes[0], nodeOnGyre, runtimes[1]],
    showsValues: true,
  },
];
