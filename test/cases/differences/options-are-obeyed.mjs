// Each option that the runtime takes does what it does on Node.
import { readFileSync, symlinkSync } from 'node:fs';
import { child, scratch } from './fixtures/tools.js';

const map = { version: 3, sources: ['../src/a.ts'], names: [], mappings: 'AASI' };
const root = scratch({
  'out/a.js':
    'module.exports = (function make() { return new Error(); })();\n//# sourceMappingURL=a.map',
  'out/a.map': JSON.stringify(map),
  'name.js': 'console.log(require("path").basename(__filename))',
  'b.mjs': '',
  'global/far.js': '',
  '.env': 'NODE_OPTIONS=--no-deprecation --title=file',
});
symlinkSync('name.js', `${root}/link.js`);
process.chdir(root);

async function show(options, code, variables) {
  const program = code ? ['-p', `JSON.stringify([${code}])`] : [];
  const { status, out } = await child([...options.split(' '), ...program], variables);
  console.log(status, out.replaceAll(root, ''));
}
const failure = (code) => `(() => { try { ${code} } catch (e) { return e.code ?? e.name } })()`;

await show(
  '--tls-min-v1.0 --tls-max-v1.2 --tls-cipher-list=HIGH --no-network-family-autoselection --network-family-autoselection-attempt-timeout=70',
  `tls.DEFAULT_MIN_VERSION, tls.DEFAULT_MAX_VERSION, tls.DEFAULT_CIPHERS,
  net.getDefaultAutoSelectFamily(), net.getDefaultAutoSelectFamilyAttemptTimeout()`,
);
await show(
  '--disable-proto=throw --disallow-code-generation-from-strings --no-require-module --no-global-search-paths --no-experimental-websocket',
  `${['({}).__proto__', 'eval("1")', 'require("./b.mjs")', 'require("far")'].map(failure)}, typeof WebSocket`,
  { NODE_PATH: `${root}/global` },
);
await show(
  '--enable-source-maps --env-file=.env --title=line',
  `require("./out/a.js").stack.split("\\n")[1], process.sourceMapsEnabled, process.noDeprecation, process.title,
  require("module").findSourceMap(process.cwd() + "/out/a.js").findOrigin(1, 3)`,
);
await show(
  '--deprecation --redirect-warnings=log',
  'process.noDeprecation, process.emitWarning("!")',
  {
    NODE_OPTIONS: '--no-deprecation',
  },
);
console.log(readFileSync('log', 'utf8').includes('Warning: !'));
await show(
  '--zero-fill-buffers --insecure-http-parser --no-experimental-global-navigator',
  'Buffer.from("x".repeat(9e3)).length, Buffer.allocUnsafe(9e3).some(Boolean), typeof navigator',
);
await show('--preserve-symlinks link.js');
await show('--preserve-symlinks-main link.js');
const flags = process.allowedNodeEnvironmentFlags;
console.log(['-r', 'no_warnings', '--title=a', '--eval'].map((flag) => flags.has(flag)));
