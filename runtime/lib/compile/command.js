'use strict';

// gyre compile: makes one executable of a program, its packages and its assets.

const fs = require('../fs');
const Module = require('../module/commonjs');
const { dirname, resolve } = require('../path');
const { parseArgs } = require('../util/parse-args');
const { Collector } = require('./collector');
const { packageFolderOf, statusOf } = require('./contents');
const { writeExecutable } = require('./executable');
const { CompileError, shown } = require('./notes');
const { pack } = require('./pack');
const { loadYarnHooks } = require('./plug-n-play');

const EXIT_FAILED = 2;

const USAGE = 'gyre compile [OPTION...] ENTRY -o FILE';
const ABOUT =
  'Makes one executable of ENTRY, with the modules and packages that it loads and the workers that it starts.';

const OPTIONS = /** @type {const} */ ({
  output: { type: 'string', short: 'o', value: 'FILE', help: 'the executable to write' },
  asset: {
    type: 'string',
    multiple: true,
    value: 'PATH',
    help: 'add a file or folder that the program reads; may be repeated',
  },
  include: {
    type: 'string',
    multiple: true,
    value: 'MODULE',
    help: 'add a module that is loaded by a computed name; may be repeated',
  },
  list: { type: 'boolean', help: 'print every file that goes in' },
  help: { type: 'boolean', short: 'h', help: 'print this' },
});

function helpText() {
  const rows = Object.entries(OPTIONS).map(([name, option]) => {
    const short = 'short' in option ? `-${option.short}, ` : '';
    const form = `${short}--${name} ${'value' in option ? option.value : ''}`;
    return `  ${form.padEnd(26)}${option.help}\n`;
  });
  return `Usage: ${USAGE}\n\n${ABOUT}\n\n${rows.join('')}`;
}

/** @typedef {{ output?: string, asset?: string[], include?: string[], list?: boolean, help?: boolean }} Values */

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** @param {string} output */
function checkOutput(output) {
  const existing = statusOf(output);
  if (output.endsWith('/') || (existing && !existing.isFile()))
    throw new CompileError(`cannot write ${output}: it is not an ordinary file`);
  if (!statusOf(dirname(output))?.isDirectory())
    throw new CompileError(`cannot write ${output}: there is no folder ${dirname(output)}`);
  fs.accessSync(dirname(output), fs.constants.W_OK);
}

/** @param {string} path @returns {string | undefined} */
function findFile(path) {
  return Module._findPath(resolve(path), []) || undefined;
}

/** @param {Collector} collector @param {string} request @param {string} main */
function include(collector, request, main) {
  const file = /^[./]/.test(request) || statusOf(request)?.isFile() ? findFile(request) : undefined;
  if (file) return void collector.addModule(file);
  const found = /** @type {const} */ (['require', 'import']).filter((mode) => {
    try {
      return collector.addRequest(request, mode, main, false);
    } catch {
      return false;
    }
  });
  if (found.length === 0) throw new CompileError(`--include: cannot find '${request}'`);
  return undefined;
}

/** @param {string} entry @param {Values} values */
function collect(entry, { asset = [], include: requests = [] }) {
  // The executable will not have these folders.
  Module.globalPaths = [];
  const collector = new Collector();
  for (const path of asset) {
    if (!statusOf(path)) throw new CompileError(`--asset: there is no file or folder ${path}`);
    collector.addAsset(resolve(path));
  }
  const found = findFile(entry);
  if (!found) throw new CompileError(`cannot find ${entry}`);
  const main = collector.addModule(found);
  if (!collector.modules.has(main))
    throw new CompileError(`${entry} is not a JavaScript or TypeScript file that Gyre can run`);
  for (const request of requests) include(collector, request, main);
  collector.run();
  return { collector, main };
}

/** @param {Collector} collector @param {string} output @param {number} size */
function summary({ contents, modules, notes }, output, size) {
  const packages = new Set([...contents.files].map(packageFolderOf).filter(Boolean));
  const parts = [
    counted(modules.size, 'module'),
    counted(contents.files.size - modules.size, 'other file'),
  ];
  const libraries = notes.libraries();
  const [first, second] = [0, 1].map((i) => Math.max(...libraries.map((row) => row[i].length)) + 2);
  const rows = libraries.map(
    ([files, name, reason]) => `  ${files.padEnd(first)}${name.padEnd(second)}${reason}\n`,
  );
  return (
    `Wrote ${output} (${(size / 1e6).toFixed(1)} MB): ${parts.join(' and ')}` +
    `${packages.size > 0 ? `, with ${counted(packages.size, 'package')}` : ''}.\n` +
    `It wants these system libraries, from these Debian packages:\n${rows.join('')}`
  );
}

/** @param {string[]} args */
function run(args) {
  const parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const values = /** @type {Values} */ (parsed.values);
  const { output } = values;
  if (values.help) return void process.stdout.write(helpText());
  if (parsed.positionals.length !== 1 || !output)
    throw new CompileError(`it takes one ENTRY and -o FILE. Usage: ${USAGE}`);
  checkOutput(output);
  loadYarnHooks();
  const { collector, main } = collect(parsed.positionals[0], values);
  const { contents, notes } = collector;
  if (statusOf(output) && contents.files.has(fs.realpathSync(output)))
    throw new CompileError(`cannot write ${output}: it is one of the program's files`);
  const size = writeExecutable(output, pack(collector, main));
  if (values.list) {
    const lines = [...contents.files].map((file) => `${shown(file)}\n`);
    process.stdout.write(lines.sort().join(''));
  }
  for (const warning of notes.warnings(contents)) process.stderr.write(`warning: ${warning}\n`);
  return void process.stdout.write(summary(collector, output, size));
}

/** @param {string[]} args */
function compile(args) {
  try {
    run(args);
  } catch (error) {
    if (!(error instanceof CompileError) && !error.code) throw error;
    const isUsage = error.code?.startsWith('ERR_PARSE_ARGS');
    const message = isUsage ? `${error.message.split('. ')[0]} (see --help)` : error.message;
    process.stderr.write(`gyre compile: ${message}\n`);
    process.exitCode = EXIT_FAILED;
  }
}

module.exports = { compile };
