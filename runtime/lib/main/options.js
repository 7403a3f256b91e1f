'use strict';

// Node's command-line options.

const binding = require('../../bind/process');
const {
  ALIASES,
  CHOICES,
  ONLY_ON_COMMAND_LINE,
  OPTIONS,
  WITHOUT_EFFECT,
} = require('./option-table');
const { refuse } = require('./refuse');
const settings = require('./settings');

const HELP_COLUMN = 32;

const COMMANDS = `       gyre COMMAND [--help] ...

Runs JavaScript or TypeScript as node does; with no FILE, a REPL.

Commands:
  compile   make one executable of a program and its packages
  exec      run a program, such as node, on Gyre's event loop
  explain   label each line of output with the turn, phase and queue behind it
  trace     run a program and report what went wrong in its loop
  top       watch the processes that are being traced
  explore   run a program under other legal orders, to find a race
  replay    repeat one of those runs
`;

// Last, since the options push the commands off the screen.
const EXAMPLES = `Examples:
  gyre trace -- node server.js    name the line that makes it slow, stuck or silent
  gyre explore -- npm test        make a rare test failure happen
  gyre explain app.js             say why its lines print in that order
  gyre compile app.ts -o app      make one executable of it
`;

/** @param {string} spelling */
const findOption = (spelling) => OPTIONS.find((row) => row[0] === spelling || row[1] === spelling);

/** @param {string} flag */
const opposite = (flag) =>
  flag.startsWith('--no-') ? `--${flag.slice(5)}` : `--no-${flag.slice(2)}`;

/** Those that act on the whole process, or choose its program. */
const NOT_FOR_WORKERS =
  /^--(?:title|version|help|interactive|openssl-.*|max-old-space-size.*|expose-gc|stack-trace-limit)$/;

const YARN_HOOKS = /(?:^|\/)\.pnp\.c?js$/;
const YARN_LOADER = /(?:^|\/)\.pnp\.loader\.mjs$/;

/**
 * Takes the leading options off `args`.
 * @param {string[]} args
 * @param {boolean} [fromEnvironment]
 * @param {Map<string, string[]>} [options]
 * @param {string[]} [rejected] Collects the bad ones, which otherwise end the process.
 */
function takeOptions(args, fromEnvironment, options = settings.options, rejected = undefined) {
  /** @type {(name: string, value: string) => void} */
  const record = (name, value) => void options.set(name, [...(options.get(name) ?? []), value]);
  while (args[0]?.[0] === '-' && args[0] !== '-' && args[0] !== '--') {
    const arg = /** @type {string} */ (args.shift());
    const [, given, inline] = /^([^=]*)(?:=([^]*))?$/.exec(arg) ?? [];
    const spelling = ALIASES[given] ?? given.replaceAll('_', '-');
    const [name, , takes] = findOption(spelling) ?? [];
    // `import` asks Yarn's hooks itself, and a compiled program has its packages with it.
    const isNeedless = /^--(?:experimental-)?loader$/.test(spelling)
      ? YARN_LOADER.test(inline ?? args[0])
      : name === '--require' && settings.compiled && YARN_HOOKS.test(inline ?? args[0]);
    if (isNeedless) {
      if (inline === undefined) args.shift();
      continue;
    }
    // Of a flag and its opposite, the later one holds.
    const isUndoing = findOption(opposite(spelling))?.[2] === '';
    if (isUndoing) options.delete(opposite(spelling));
    if (!name) {
      if (isUndoing || WITHOUT_EFFECT.includes(spelling + (inline === undefined ? '' : '=')))
        continue;
      if (rejected) {
        rejected.push(arg);
        continue;
      }
      return refuse(`bad option: ${arg} (see --help; \`gyre exec -- node\` takes all of Node's)`);
    }
    if (rejected) {
      const lacksValue = takes && inline === undefined && args.length === 0;
      if (lacksValue || (fromEnvironment ? ONLY_ON_COMMAND_LINE : NOT_FOR_WORKERS).test(name))
        rejected.push(arg);
      if (lacksValue) continue;
    } else if (fromEnvironment && ONLY_ON_COMMAND_LINE.test(name)) {
      refuse(`${given} is not allowed in NODE_OPTIONS`);
    }
    record(name, takes ? (inline ?? args.shift() ?? refuse(`${given} requires an argument`)) : '');
    const isCode = args.length > 0 && !/^--?[a-z]/.test(args[0]) && !options.has('--eval');
    if (name === '--print' && (inline || isCode)) record('--eval', inline ?? args.shift());
  }
}

function helpText() {
  const rows = OPTIONS.map(([name, short, value, help]) => {
    const usage = `${short && `${short}, `}${name} ${value}`.trimEnd();
    const gap = usage.length < HELP_COLUMN ? '' : `\n  ${' '.repeat(HELP_COLUMN)}`;
    return `  ${usage.padEnd(HELP_COLUMN)}${gap}${help}\n`;
  });
  return `Usage: gyre [OPTION...] [FILE | -] [ARG...]\n${COMMANDS}\nOptions for running FILE:\n${rows.join('')}\n${EXAMPLES}`;
}

/** @param {string} name */
function wholeNumber(name) {
  const text = settings.options.get(name)?.at(-1);
  if (text !== undefined && !/^\d{1,9}$/.test(text)) refuse(`${name} must be a whole number`);
  return text === undefined ? undefined : Number(text);
}

/** This must not load `process`, which reads the options that the files may add to. */
function loadEnvironmentFiles() {
  const { kindOf, readText } = require('../../bind/loader');
  const required = settings.options.get('--env-file') ?? [];
  const files = [...required, ...(settings.options.get('--env-file-if-exists') ?? [])];
  // A variable that is already set stays, so the last file goes first.
  for (const file of files.reverse()) {
    if (kindOf(file)) {
      const variables = require('../util/parse-env').parseEnv(readText(file));
      const complaint =
        !('TZ' in binding.env) &&
        variables.TZ &&
        require('../process/time-zone').lackOfData(variables.TZ);
      if (complaint) refuse(complaint);
      for (const [name, value] of Object.entries(variables)) binding.env[name] ??= value;
    } else if (required.includes(file)) {
      refuse(`${file}: not found`);
    } else {
      binding.writeAll(2, `${file} not found. Continuing without it.\n`);
    }
  }
}

function limitHeap() {
  const heapMb = wholeNumber('--max-old-space-size');
  if (heapMb) binding.setHeapLimit(heapMb * 2 ** 20);
  const text = settings.options.get('--max-old-space-size-percentage')?.at(-1);
  if (text === undefined) return;
  const share = Number(text) / 100;
  if (!(share > 0 && share <= 1))
    refuse('--max-old-space-size-percentage must be above 0 and at most 100');
  const memory = Math.min(require('../os').totalmem(), binding.memory().constrained || Infinity);
  binding.setHeapLimit(Math.floor(memory * share));
}

function shapeGlobals() {
  const { options } = settings;
  if (options.has('--expose-gc'))
    Object.assign(globalThis, { gc: require('../internal/collect').gc });
  if (options.has('--no-experimental-websocket')) Reflect.deleteProperty(globalThis, 'WebSocket');
  if (options.has('--no-experimental-global-navigator')) {
    for (const name of ['navigator', 'Navigator']) Reflect.deleteProperty(globalThis, name);
  }
  if (options.has('--disallow-code-generation-from-strings'))
    require('../../bind/vm').forbidEvalHere();
  if (options.has('--disable-proto')) require('../vm/proto').disableProto(Object.prototype);
}

function answerHelpOrVersion() {
  const { options } = settings;
  if (!options.has('--help') && !options.has('--version')) return;
  binding.writeAll(1, options.has('--help') ? helpText() : `gyre ${binding.versions().gyre}\n`);
  binding.exit(0);
}

function actOnOptions() {
  const { options } = settings;
  for (const [name, choices] of Object.entries(CHOICES)) {
    if (options.get(name)?.some((value) => !choices.includes(value))) {
      refuse(`invalid value for ${name}: use one of ${choices.join(', ')}`);
    }
  }
  limitHeap();
  wholeNumber('--network-family-autoselection-attempt-timeout');
  wholeNumber('--max-http-header-size');
  wholeNumber('--test-timeout');
  Error.stackTraceLimit = wholeNumber('--stack-trace-limit') ?? Error.stackTraceLimit;
  if (options.has('--tls-min-v1.3') && options.has('--tls-max-v1.2'))
    refuse('--tls-min-v1.3 and --tls-max-v1.2 cannot be used together');
  shapeGlobals();
  if (
    options.has('--openssl-legacy-provider') &&
    !require('../../bind/crypto').loadLegacyProvider()
  )
    refuse('--openssl-legacy-provider: OpenSSL could not load that provider');
  if (options.has('--enable-source-maps'))
    require('../module/source-maps').setSourceMapsEnabled(true);
  if (options.has('--title')) binding.title(options.get('--title')?.at(-1));
}

/** @param {string} variable */
function wordsOf(variable) {
  const words = variable.match(/(?:[^\s"]|"(?:[^"\\]|\\.)*")+/g) ?? [];
  return words.map((word) => word.replace(/\\(["\\])|"/g, '$1'));
}

/**
 * @param {string} variable Its NODE_OPTIONS.
 * @param {string[]} execArgv
 */
function optionsForWorker(variable, execArgv) {
  /** @type {{ options: Map<string, string[]>, badVariable: string[], badArguments: string[] }} */
  const result = { options: new Map(), badVariable: [], badArguments: [] };
  takeOptions(wordsOf(variable), true, result.options, result.badVariable);
  takeOptions([...execArgv], false, result.options, result.badArguments);
  return result;
}

/** The file of Plug'n'Play's that NODE_OPTIONS asks for, if any. */
function yarnHooks() {
  const { options } = optionsForWorker(binding.env.NODE_OPTIONS ?? '', []);
  return options.get('--require')?.filter((file) => YARN_HOOKS.test(file));
}

/**
 * @param {string[]} args
 * @returns {string[]} Those that are left for the script.
 */
function applyOptions(args) {
  // The files that the command line names may set NODE_OPTIONS, whose options come before its own.
  takeOptions([...args]);
  answerHelpOrVersion();
  loadEnvironmentFiles();
  settings.options.clear();
  takeOptions(wordsOf(binding.env.NODE_OPTIONS ?? ''), true);
  const rest = [...args];
  takeOptions(rest);
  settings.execArgv = args.slice(0, args.length - rest.length);
  if (rest[0] === '--') rest.shift();
  settings.scriptArgv = rest;
  actOnOptions();
  return rest;
}

module.exports = { actOnOptions, applyOptions, optionsForWorker, yarnHooks };
