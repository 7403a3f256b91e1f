'use strict';

// The first JavaScript to run. What a plain `gyre FILE` does not need is in other files.

const { commandLine, cwd, env } = require('../../bind/process');
const settings = require('./settings');

/** @param {string} script */
function runFile(script) {
  const { resolvePath } = require('../module/paths');
  settings.scriptArgv[0] =
    script[0] === '/' ? resolvePath('/', script) : resolvePath(cwd(), script);
  prepare();
  afterImports(() => require('../module/commonjs').runMain(settings.scriptArgv[0]));
}

function prepare() {
  if (env.NODE_CHANNEL_FD) require('../child_process/forked').connectToParent();
  if (settings.options.has('--require'))
    require('./preload').requireAll(settings.options.get('--require'));
}

/** @param {() => void} run */
function afterImports(run) {
  if (settings.options.has('--import')) require('./preload').importAll(run);
  else run();
}

/** What every thread needs before it loads a program. */
function prepareThread() {
  settings.requireEsModule = (target, file, source) =>
    require('../module/esm').loadForRequire(target, file, source);
}

function main() {
  prepareThread();
  const args = commandLine().slice(1);
  // Loading this binding finds a compiled program.
  require('../../bind/loader');
  if (settings.compiled?.main) args.unshift(settings.compiled.main);
  else if (args[0] === 'compile') return require('../compile/command').compile(args.slice(1));
  const hasOptions = args[0]?.[0] === '-' || env.NODE_OPTIONS;
  settings.scriptArgv = hasOptions ? require('./options').applyOptions(args) : args;
  if (env.TZ || env.NODE_V8_COVERAGE || env.NODE_PENDING_DEPRECATION)
    require('./variables').checkVariables();
  const { options, scriptArgv } = settings;
  const script = scriptArgv[0] === '-' ? undefined : scriptArgv[0];
  if (options.has('--test')) return require('../test/files').runTestFiles(scriptArgv);
  if (options.has('--check')) return require('./inline').checkSyntax(script);
  if (script !== undefined && !options.has('--eval')) return runFile(script);
  prepare();
  return afterImports(require('./inline').runWithoutFile);
}

module.exports = { afterImports, main, prepareThread };
