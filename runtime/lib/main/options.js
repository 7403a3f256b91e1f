'use strict';

// Node's command-line options.

const binding = require('../../bind/process');
const settings = require('./settings');

const EXIT_BAD_ARGUMENT = 9;

/** @type {[name: string, short: string, value: string, help: string][]} */
const OPTIONS = [
  ['--eval', '-e', 'CODE', 'run CODE'],
  ['--print', '-p', '', 'run the CODE that follows, and print its value'],
  ['--check', '-c', '', "check FILE's syntax without running it"],
  ['--interactive', '-i', '', 'start the REPL even without a terminal'],
  ['--test', '', '', 'run the test files that are named, or those that are found'],
  ['--test-only', '', '', "run the tests that are marked 'only'"],
  ['--test-name-pattern', '', 'REGEXP', 'run the tests whose names match'],
  ['--test-skip-pattern', '', 'REGEXP', 'leave out the tests whose names match'],
  ['--test-timeout', '', 'MS', 'fail a test that takes longer'],
  ['--test-reporter', '', 'NAME', 'only spec, which is the default'],
  ['--require', '-r', 'MODULE', 'require MODULE first'],
  ['--import', '', 'MODULE', 'import MODULE first'],
  ['--input-type', '', 'TYPE', 'treat CODE or standard input as module or commonjs'],
  ['--conditions', '-C', 'NAME', 'add a condition for "exports" and "imports"'],
  ['--preserve-symlinks', '', '', 'do not follow links when naming modules'],
  ['--env-file', '', 'FILE', 'load environment variables from FILE'],
  ['--env-file-if-exists', '', 'FILE', 'the same, if FILE exists'],
  ['--unhandled-rejections', '', 'MODE', 'throw, strict, warn, warn-with-error-code or none'],
  ['--max-old-space-size', '', 'MB', 'limit the heap (default: 4096, or 3/4 of memory)'],
  ['--max-http-header-size', '', 'BYTES', 'limit HTTP headers (default: 16384)'],
  ['--use-env-proxy', '', '', 'obey HTTP_PROXY, HTTPS_PROXY and NO_PROXY'],
  ['--no-use-env-proxy', '', '', 'do not, whatever NODE_USE_ENV_PROXY says'],
  ['--stack-trace-limit', '', 'N', 'set Error.stackTraceLimit'],
  ['--expose-gc', '', '', 'define the global gc()'],
  ['--title', '', 'TEXT', 'set process.title'],
  ['--no-warnings', '', '', 'print no warnings'],
  ['--disable-warning', '', 'CODE', 'print no warnings of this code or type'],
  ['--trace-warnings', '', '', "print each warning's stack"],
  ['--no-deprecation', '', '', 'emit no deprecation warnings'],
  ['--throw-deprecation', '', '', 'throw deprecation warnings'],
  ['--trace-deprecation', '', '', "print each deprecation warning's stack"],
  ['--version', '-v', '', 'print the version'],
  ['--help', '-h', '', 'print this'],
];

const COMMANDS = `       gyre COMMAND [--help] ...

Runs JavaScript as node does; with no FILE, a REPL.

Commands:
  exec      run a program, such as node, on Gyre's event loop
  explain   label each line of output with the turn, phase and queue behind it
  trace     run a program and report what went wrong in its loop
  top       watch the processes that are being traced
  explore   run a program under other legal orders, to find a race
  replay    repeat one of those runs
`;

// These tune V8 or ask for what is always so, and a program runs the same without them.
const IGNORED =
  /^--(?:enable-source-maps|use-(?:openssl|system)-ca|no-addons|trace-uncaught|pending-deprecation|max-semi-space-size=.*|harmony.*|experimental-(?:modules|json-modules|require-module|detect-module|import-meta-resolve|fetch))$/;
const ONLY_ON_COMMAND_LINE = /^--(?:eval|print|check|test|interactive|version|help)$/;
const CHOICES = {
  '--input-type': ['module', 'commonjs'],
  '--test-reporter': ['spec'],
  '--unhandled-rejections': ['throw', 'strict', 'warn', 'warn-with-error-code', 'none'],
};

/**
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  binding.writeAll(2, `gyre: ${message}\n`);
  return binding.exit(EXIT_BAD_ARGUMENT);
}

/**
 * @param {string} name
 * @param {string} value
 */
function record(name, value) {
  settings.options.set(name, [...(settings.options.get(name) ?? []), value]);
}

/**
 * Takes the leading options off `args`.
 * @param {string[]} args
 * @param {boolean} [fromEnvironment]
 */
function takeOptions(args, fromEnvironment) {
  while (args[0]?.[0] === '-' && args[0] !== '-' && args[0] !== '--') {
    const arg = /** @type {string} */ (args.shift());
    const [, given, inline] = /^([^=]*)(?:=([^]*))?$/.exec(arg === '-pe' ? '-p' : arg) ?? [];
    const spelling = given.replaceAll('_', '-');
    const [name, , takes] = OPTIONS.find((row) => row[0] === spelling || row[1] === spelling) ?? [];
    if (!name) {
      if (IGNORED.test(arg.replaceAll('_', '-'))) continue;
      refuse(`bad option: ${arg} (see --help; \`gyre exec -- node\` takes all of Node's)`);
    }
    if (fromEnvironment && ONLY_ON_COMMAND_LINE.test(name)) {
      refuse(`${given} is not allowed in NODE_OPTIONS`);
    }
    record(name, takes ? (inline ?? args.shift() ?? refuse(`${given} requires an argument`)) : '');
    const isCode = args.length > 0 && !/^--?[a-z]/.test(args[0]) && !settings.options.has('--eval');
    if (name === '--print' && (inline || isCode)) record('--eval', inline ?? args.shift());
  }
}

function helpText() {
  const rows = OPTIONS.map(([name, short, value, help]) => {
    return `  ${`${short && `${short}, `}${name} ${value}`.padEnd(32)}${help}\n`;
  });
  return `Usage: gyre [OPTION...] [FILE | -] [ARG...]\n${COMMANDS}\nOptions:\n${rows.join('')}`;
}

/** @param {string} name */
function wholeNumber(name) {
  const text = settings.options.get(name)?.at(-1);
  if (text !== undefined && !/^\d{1,9}$/.test(text)) refuse(`${name} must be a whole number`);
  return text === undefined ? undefined : Number(text);
}

function loadEnvironmentFiles() {
  const { kindOf } = require('../../bind/loader');
  const required = settings.options.get('--env-file') ?? [];
  for (const file of required) if (!kindOf(file)) refuse(`${file}: not found`);
  const optional = settings.options.get('--env-file-if-exists')?.filter(kindOf) ?? [];
  // A variable that is already set stays, so the last file goes first.
  for (const file of [...required, ...optional].reverse()) process.loadEnvFile(file);
}

function actOnOptions() {
  const { options } = settings;
  if (options.has('--help') || options.has('--version')) {
    binding.writeAll(1, options.has('--help') ? helpText() : `gyre ${binding.versions().gyre}\n`);
    binding.exit(0);
  }
  for (const [name, choices] of Object.entries(CHOICES)) {
    if (options.get(name)?.some((value) => !choices.includes(value))) {
      refuse(`invalid value for ${name}: use one of ${choices.join(', ')}`);
    }
  }
  const heapMb = wholeNumber('--max-old-space-size');
  if (heapMb) binding.setHeapLimit(heapMb * 2 ** 20);
  wholeNumber('--max-http-header-size');
  wholeNumber('--test-timeout');
  Error.stackTraceLimit = wholeNumber('--stack-trace-limit') ?? Error.stackTraceLimit;
  if (options.has('--expose-gc'))
    Object.assign(globalThis, { gc: require('../internal/collect').gc });
  if (options.has('--title')) binding.title(options.get('--title')?.at(-1));
}

/**
 * @param {string[]} args
 * @returns {string[]} Those that are left for the script.
 */
function applyOptions(args) {
  const words = binding.env.NODE_OPTIONS?.match(/(?:[^\s"]|"(?:[^"\\]|\\.)*")+/g) ?? [];
  takeOptions(
    words.map((word) => word.replace(/\\(["\\])|"/g, '$1')),
    true,
  );
  const rest = [...args];
  takeOptions(rest);
  settings.execArgv = args.slice(0, args.length - rest.length);
  if (rest[0] === '--') rest.shift();
  settings.scriptArgv = rest;
  actOnOptions();
  loadEnvironmentFiles();
  return rest;
}

module.exports = { OPTIONS, applyOptions };
