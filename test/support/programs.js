'use strict';
// Where the programs under test are, and one way to run them.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.resolve(__dirname, '../..');
const build = path.resolve(root, process.env.GYRE_TEST_BUILD ?? 'build');
const gyre = path.join(build, 'bin/gyre');

const nodeOnPath = process.env.PATH.split(':')
  .map((folder) => path.join(folder, 'node'))
  .find(fs.existsSync);
// From conda-forge: the oracle, the oldest Node that the tools support, and one that is too old.
const [node26, node18, node14] = ['conda', 'node18', 'node14'].map((name) =>
  path.join(root, '.deps', name, 'bin/node'),
);
const staticNode = path.join(
  root,
  `test/static-node/node_modules/node-linux-${process.arch}/bin/node`,
);
// For tests in which any Node will do.
const node =
  process.env.GYRE_TEST_NODE ?? (fs.existsSync(node26) ? node26 : (nodeOnPath ?? process.execPath));
// For those that need today's options or packages, which Debian's Node is too old for.
const recentNode = node === node26 ? node26 : staticNode;

// The options of a test that needs an oracle. Where one is required, its absence fails the test.
function needs(file, title) {
  const isSkipped = !fs.existsSync(file) && !process.env.GYRE_REQUIRE_ORACLES;
  return { skip: isSkipped && `this needs ${title} from conda-forge` };
}
const needsNode26 = needs(node26, 'Node 26');
const needsNode18 = needs(node18, 'Node 18');
const needsNode14 = needs(node14, 'Node 14');
const needsLibuv = needs(path.join(build, 'libuv'), 'libuv 1.52');

// Extra certificates double Node's start-up time, and the test runner's marker changes its output.
const baseEnv = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_TEST_CONTEXT: undefined };

function endGroup(pid) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

// Starts a command in its own process group, which ends with it or at the time limit.
// `child.result` resolves to { stdout, stderr, code, signal, timedOut }.
function start(
  [program, ...args],
  { cwd, env, input, timeoutMs = 60_000, encoding = 'utf8' } = {},
) {
  const child = spawn(program, args, {
    cwd,
    env: { ...baseEnv, ...env },
    detached: true,
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
  });
  const result = { stdout: '', stderr: '', timedOut: false };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding(encoding).on('data', (text) => (result[name] += text));
  }
  // A program may exit without reading its input.
  child.stdin?.on('error', () => {}).end(input);
  const limit = setTimeout(() => {
    result.timedOut = true;
    endGroup(child.pid);
  }, timeoutMs);
  child.result = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => {
      endGroup(child.pid);
      resolve({ ...result, code, signal });
    });
  }).finally(() => clearTimeout(limit));
  return child;
}

function run(command, options) {
  return start(command, options).result;
}

// Resolves to the standard output of a command that must succeed.
async function succeed(command, options) {
  const { code, stdout, stderr } = await run(command, options);
  if (code !== 0)
    throw new Error(`${command.join(' ')} gave ${code}:\n${stdout.slice(-2000)}${stderr}`);
  return stdout;
}

// The oracle, and an official build, which like most has libuv inside it.
const nodes = [
  { title: node === node26 ? 'Node 26' : "the system's Node", path: node },
  { title: 'a static Node', path: staticNode },
];
// What the tools can run a script on.
const engines = [
  { title: 'the runtime', target: [] },
  ...nodes.map((each) => ({ title: each.title, target: ['--', each.path] })),
];

// The agent learns of workers in another way on Node 18.
const workerEngines = [
  ...engines.slice(0, 2),
  ...(needsNode18.skip ? [] : [{ title: 'Node 18', target: ['--', node18] }]),
];

// Makes a folder holding `files` ({ 'relative/path': contents }) that lasts as long as test `t`.
function scratch(t, files = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-test-'));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

// Resolves once `condition` holds, and fails if it never does.
async function eventually(condition, what = String(condition)) {
  for (let tries = 0; !condition(); tries++) {
    if (tries === 1500) throw new Error(`this never came true: ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

const isRunning = (pid) => fs.existsSync(`/proc/${pid}/exe`);

module.exports = {
  root,
  build,
  gyre,
  node,
  recentNode,
  node26,
  node18,
  node14,
  staticNode,
  needsNode26,
  needsNode18,
  needsNode14,
  needsLibuv,
  nodes,
  engines,
  workerEngines,
  succeed,
  start,
  run,
  scratch,
  eventually,
  isRunning,
};
