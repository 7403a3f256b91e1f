'use strict';

// The options of Node's that the runtime takes. Any other is refused.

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
  ['--input-type', '', 'TYPE', 'module or commonjs, or either with -typescript added'],
  ['--no-strip-types', '', '', 'do not run TypeScript'],
  ['--conditions', '-C', 'NAME', 'add a condition for "exports" and "imports"'],
  ['--preserve-symlinks', '', '', 'do not follow links when naming modules'],
  ['--preserve-symlinks-main', '', '', 'nor when naming FILE'],
  ['--no-global-search-paths', '', '', 'ignore NODE_PATH and ~/.node_modules'],
  ['--no-require-module', '', '', 'do not let require() load ES modules'],
  ['--no-experimental-detect-module', '', '', 'never take a file for an ES module by its syntax'],
  ['--enable-source-maps', '', '', 'point stack traces into the original files'],
  ['--env-file', '', 'FILE', 'load environment variables from FILE'],
  ['--env-file-if-exists', '', 'FILE', 'the same, if FILE exists'],
  ['--unhandled-rejections', '', 'MODE', 'throw, strict, warn, warn-with-error-code or none'],
  ['--abort-on-uncaught-exception', '', '', 'abort instead of exiting, to leave a core file'],
  ['--max-old-space-size', '', 'MB', 'limit the heap (default: 4096, or 3/4 of memory)'],
  ['--max-old-space-size-percentage', '', 'N', 'the same, as a share of memory'],
  ['--max-http-header-size', '', 'BYTES', 'limit HTTP headers (default: 16384)'],
  ['--use-env-proxy', '', '', 'obey HTTP_PROXY, HTTPS_PROXY and NO_PROXY'],
  ['--no-use-env-proxy', '', '', 'do not, whatever NODE_USE_ENV_PROXY says'],
  ['--insecure-http-parser', '', '', 'accept malformed HTTP'],
  ['--dns-result-order', '', 'ORDER', 'verbatim, ipv4first or ipv6first'],
  ['--no-network-family-autoselection', '', '', "connect only to a host's first address"],
  ['--network-family-autoselection-attempt-timeout', '', 'MS', 'try the next address after MS'],
  ['--tls-cipher-list', '', 'LIST', 'set tls.DEFAULT_CIPHERS'],
  ['--tls-min-v1.0', '', '', 'set tls.DEFAULT_MIN_VERSION'],
  ['--tls-min-v1.1', '', '', 'the same'],
  ['--tls-min-v1.2', '', '', 'the same'],
  ['--tls-min-v1.3', '', '', 'the same'],
  ['--tls-max-v1.2', '', '', 'set tls.DEFAULT_MAX_VERSION'],
  ['--tls-max-v1.3', '', '', 'the same'],
  ['--openssl-legacy-provider', '', '', 'allow old algorithms, such as MD4'],
  ['--zero-fill-buffers', '', '', 'make Buffer.allocUnsafe give zeros'],
  ['--disable-proto', '', 'MODE', 'delete Object.prototype.__proto__, or make it throw'],
  ['--disallow-code-generation-from-strings', '', '', 'make eval and new Function throw'],
  ['--no-experimental-global-navigator', '', '', 'leave out the global navigator'],
  ['--no-experimental-sqlite', '', '', 'leave out node:sqlite'],
  ['--no-experimental-websocket', '', '', 'leave out the global WebSocket'],
  ['--stack-trace-limit', '', 'N', 'set Error.stackTraceLimit'],
  ['--expose-gc', '', '', 'define the global gc()'],
  ['--title', '', 'TEXT', 'set process.title'],
  ['--no-warnings', '', '', 'print no warnings'],
  ['--disable-warning', '', 'CODE', 'print no warnings of this code or type'],
  ['--redirect-warnings', '', 'FILE', 'append warnings to FILE'],
  ['--trace-warnings', '', '', "print each warning's stack"],
  ['--no-deprecation', '', '', 'emit no deprecation warnings'],
  ['--throw-deprecation', '', '', 'throw deprecation warnings'],
  ['--trace-deprecation', '', '', "print each deprecation warning's stack"],
  ['--version', '-v', '', 'print the version'],
  ['--help', '-h', '', 'print this'],
];

// A program that does not fail runs the same without these. They tune V8, ask for what is always
// so, or offer features that stay absent, as a feature test will find.
const WITHOUT_EFFECT = `--disable-sigusr1 --disable-wasm-trap-handler
--experimental-abortcontroller --experimental-fetch --experimental-global-webcrypto
--experimental-import-meta-resolve --experimental-json-modules --experimental-modules
--experimental-specifier-resolution=
--experimental-top-level-await --experimental-vm-modules --experimental-wasm-modules
--experimental-worker --force-context-aware --harmony --jitless --max-semi-space-size=
--no-addons --no-experimental-ffi
--no-experimental-webstorage --no-force-async-hooks-checks --no-node-snapshot
--no-webstorage --use-largepages= --use-openssl-ca --use-system-ca
--v8-pool-size=`.split(/\s/);

/** @type {Record<string, string | undefined>} */
const ALIASES = {
  '-pe': '--print',
  '--enable-network-family-autoselection': '--network-family-autoselection',
  '--experimental-require-module': '--require-module',
  '--experimental-strip-types': '--strip-types',
  '--no-experimental-strip-types': '--no-strip-types',
  '--no-experimental-require-module': '--no-require-module',
};

const CHOICES = {
  '--disable-proto': ['delete', 'throw'],
  '--dns-result-order': ['verbatim', 'ipv4first', 'ipv6first'],
  '--input-type': ['module', 'commonjs', 'module-typescript', 'commonjs-typescript'],
  '--test-reporter': ['spec'],
  '--unhandled-rejections': ['throw', 'strict', 'warn', 'warn-with-error-code', 'none'],
};

const ONLY_ON_COMMAND_LINE = /^--(?:eval|print|check|test|interactive|version|help|env-file.*)$/;

module.exports = { ALIASES, CHOICES, ONLY_ON_COMMAND_LINE, OPTIONS, WITHOUT_EFFECT };
