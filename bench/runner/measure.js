'use strict';
// One run of one workload. Each measurement gives a list of { figure, value, unit }.
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const STARTS = 20;
const PROGRAM_RUNS = 3;

// Loading extra certificates can double Node's start-up time.
const baseEnv = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, LD_PRELOAD: undefined };
// Servers are killed, so their files and every cache go in one folder that is removed at the end.
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-bench-'));
Object.assign(baseEnv, { TMPDIR: scratch, XDG_CACHE_HOME: scratch });
process.on('exit', () => spawnSync('unshare', ['--map-root-user', 'rm', '-rf', scratch]));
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

// A whole program's time and peak memory, after one run that fills any cache.
function program({ command, env, isCold }, ...args) {
  const report = path.join(scratch, 'peak');
  const runs = Array.from({ length: 1 + PROGRAM_RUNS }, () => {
    const cache = isCold ? { XDG_CACHE_HOME: fs.mkdtempSync(path.join(scratch, 'cold-')) } : {};
    const timed = {
      command: ['time', '-f%M', '-o', report, ...command],
      env: { ...env, ...cache },
    };
    const start = performance.now();
    output(timed, args);
    return { ms: performance.now() - start, kibibytes: Number(fs.readFileSync(report, 'utf8')) };
  });
  const { ms, kibibytes } = runs.slice(1).sort((a, b) => a.ms - b.ms)[PROGRAM_RUNS >> 1];
  return [
    { figure: 'time', value: ms, unit: 'ms' },
    { figure: 'memory', value: kibibytes / 1024, unit: 'MiB' },
  ];
}

module.exports = { baseEnv, script, program, output, selfReported, startup, memory };
