'use strict';
// One round of an HTTP workload. The servers all start afresh and then take short turns under wrk,
// so that a change in the machine's speed falls on each alike.
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { baseEnv, script } = require('./measure');

const WARM_UP_SECONDS = 2;
const TURNS = 3; // of a second each
const MICROSECONDS = { us: 1, ms: 1e3, s: 1e6 };

const read = (file) => fs.readFileSync(file, 'latin1');
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// Of all its threads and children: a tool's own time counts against it.
function cpuSeconds(pid) {
  const threads = fs.readdirSync(`/proc/${pid}/task`);
  const own = threads.map(
    (thread) => parseInt(read(`/proc/${pid}/task/${thread}/schedstat`)) / 1e9,
  );
  const children = read(`/proc/${pid}/task/${pid}/children`).match(/\d+/g) ?? [];
  return sum([...own, ...children.map(cpuSeconds)]);
}

// The servers get the first CPU that we may use, and wrk the last.
function splitCpus() {
  const cpus = /Cpus_allowed_list:\s*(\S+)/.exec(read('/proc/self/status'))[1].split(/[-,]/);
  if (cpus.length < 2) throw new Error('the HTTP workloads need two CPUs');
  return { serverCpu: cpus[0], clientCpu: cpus.at(-1) };
}

async function serve({ command, env, isWrapper }, name, connections) {
  const { serverCpu, clientCpu } = splitCpus();
  const server = spawn('taskset', ['-c', serverCpu, ...command, script(`js/${name}.js`)], {
    env: { ...baseEnv, ...env },
    stdio: ['ignore', 'pipe', isWrapper ? 'ignore' : 'inherit'],
  });
  const exited = once(server, 'exit');
  const [port] = await Promise.race([once(server.stdout, 'data'), exited]);
  if (server.exitCode !== null) throw new Error(`${command.join(' ')} did not serve ${name}`);
  const wrk = [
    'wrk',
    '-t1',
    `-c${connections}`,
    '--latency',
    `http://127.0.0.1:${Number(String(port))}/`,
  ];
  return {
    load(seconds) {
      const cpuBefore = cpuSeconds(server.pid);
      const report = String(execFileSync('taskset', ['-c', clientCpu, ...wrk, `-d${seconds}s`]));
      if (/Non-2xx|Socket errors/.test(report)) throw new Error(`requests failed:\n${report}`);
      return { report, cpuSpent: cpuSeconds(server.pid) - cpuBefore };
    },
    stop() {
      server.kill(isWrapper ? 'SIGTERM' : 'SIGKILL');
      return exited;
    },
  };
}

// Gives each contender's list of turns.
async function takeTurns(contenders, name, connections) {
  const servers = [];
  try {
    for (const contender of contenders) servers.push(await serve(contender, name, connections));
    for (const server of servers) server.load(WARM_UP_SECONDS);
    const turns = Array.from({ length: TURNS }, () => servers.map((server) => server.load(1)));
    return servers.map((_, index) => turns.map((turn) => turn[index]));
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}

async function throughput(contenders, name) {
  return (await takeTurns(contenders, name, 64)).map((turns) => {
    const requests = sum(turns.map(({ report }) => Number(/(\d+) requests in/.exec(report)[1])));
    const value = requests / sum(turns.map(({ cpuSpent }) => cpuSpent));
    return [{ figure: name, value, unit: 'requests/cpu-s' }];
  });
}

function percentileOf({ report }, percentile) {
  const [, value, unit] = new RegExp(` ${percentile}%\\s+([\\d.]+)(\\w+)`).exec(report);
  return value * MICROSECONDS[unit];
}

async function latency(contenders, connections) {
  return (await takeTurns(contenders, 'http-hello', connections)).map((turns) =>
    [50, 99].map((percentile) => ({
      figure: `p${percentile}`,
      value: sum(turns.map((turn) => percentileOf(turn, percentile))) / TURNS,
      unit: 'µs',
    })),
  );
}

module.exports = { throughput, latency };
