'use strict';
// One run of one workload. Each measurement gives a list of { figure, value, unit }.
const { execFileSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');

const STARTS = 20;
const LOAD_SECONDS = 2;
const TICKS_PER_SECOND = 100;
const MICROSECONDS = { us: 1, ms: 1e3, s: 1e6 };

// Loading extra certificates can double Node's start-up time.
const baseEnv = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, LD_PRELOAD: undefined };
const script = (name) => path.join(__dirname, '..', name);

function output({ command: [program, ...words], env }, args) {
  const options = { env: { ...baseEnv, ...env }, encoding: 'utf8' };
  const { status, stdout, stderr, error } = spawnSync(program, [...words, ...args], options);
  // The loader only warns about a library that it cannot preload, so any stderr is fatal.
  if (status !== 0 || stderr) throw error ?? new Error(`${program} ${args.join(' ')}: ${stderr}`);
  return stdout;
}

// For programs that print lines of "FIGURE VALUE UNIT".
function selfReported(contender, ...args) {
  return output(contender, args)
    .trim()
    .split('\n')
    .map((line) => line.split(' '))
    .map(([figure, value, unit]) => ({ figure, value: Number(value), unit }));
}

// Timed by hyperfine, because spawning from Node takes longer than the fastest contender runs.
function startup({ command: [program] }) {
  const report = path.join(__dirname, '../../build/bench/hyperfine.json');
  const options = ['--shell=none', '--warmup=2', `--runs=${STARTS}`, `--export-json=${report}`];
  execFileSync('hyperfine', [...options, `${JSON.stringify(program)} empty.js`], {
    cwd: script('js'),
    env: baseEnv,
    stdio: 'pipe',
  });
  const [{ median }] = JSON.parse(fs.readFileSync(report, 'utf8')).results;
  return [{ figure: 'startup', value: median * 1e3, unit: 'ms' }];
}

function memory(contender) {
  const code = "console.log(require('fs').readFileSync('/proc/self/status', 'utf8'))";
  const [, kibibytes] = /VmHWM:\s*(\d+)/.exec(output(contender, ['-e', code]));
  return [{ figure: 'memory', value: kibibytes / 1024, unit: 'MiB' }];
}

// With that of its children: a tool's own time counts against it.
function cpuSeconds(pid) {
  const children =
    fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'latin1').match(/\d+/g) ?? [];
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ').at(-1).split(' ');
  const own = (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
  return children.reduce((sum, child) => sum + cpuSeconds(child), own);
}

// The server gets the first CPU that we may use, and wrk the last.
function splitCpus() {
  const status = fs.readFileSync('/proc/self/status', 'latin1');
  const cpus = /Cpus_allowed_list:\s*(\S+)/.exec(status)[1].split(/[-,]/);
  if (cpus.length < 2) throw new Error('the HTTP workloads need two CPUs');
  return [cpus[0], cpus.at(-1)];
}

// Serves `name` under wrk, after as long again for a JIT to warm up.
async function underLoad({ command, env, isWrapper }, name, connections) {
  const [serverCpu, clientCpu] = splitCpus();
  const server = spawn('taskset', ['-c', serverCpu, ...command, script(`js/${name}.js`)], {
    env: { ...baseEnv, ...env },
    stdio: ['ignore', 'pipe', isWrapper ? 'ignore' : 'inherit'],
  });
  const exited = once(server, 'exit');
  try {
    const [port] = await Promise.race([once(server.stdout, 'data'), exited]);
    if (server.exitCode !== null) throw new Error(`${command.join(' ')} did not serve ${name}`);
    const wrk = ['wrk', '-t1', `-c${connections}`, `-d${LOAD_SECONDS}s`, '--latency'];
    const url = `http://127.0.0.1:${Number(String(port))}/`;
    const load = () => String(execFileSync('taskset', ['-c', clientCpu, ...wrk, url]));
    load();
    const cpuBefore = cpuSeconds(server.pid);
    const report = load();
    if (/Non-2xx|Socket errors/.test(report)) throw new Error(`requests failed:\n${report}`);
    return { report, cpuSpent: cpuSeconds(server.pid) - cpuBefore };
  } finally {
    server.kill(isWrapper ? 'SIGTERM' : 'SIGKILL');
    await exited;
  }
}

async function httpThroughput(contender, name) {
  const { report, cpuSpent } = await underLoad(contender, name, 64);
  const requests = Number(/(\d+) requests in/.exec(report)[1]);
  return [{ figure: name, value: requests / cpuSpent, unit: 'requests/cpu-s' }];
}

async function httpLatency(contender, connections) {
  const { report } = await underLoad(contender, 'http-hello', connections);
  return [50, 99].map((percentile) => {
    const [, value, unit] = new RegExp(` ${percentile}%\\s+([\\d.]+)(\\w+)`).exec(report);
    return { figure: `p${percentile}`, value: value * MICROSECONDS[unit], unit: 'µs' };
  });
}

module.exports = { script, output, selfReported, startup, memory, httpThroughput, httpLatency };
