'use strict';
// Runs each NAME.js or NAME.mjs that has a NAME.out: its stdout, then a line `exit N`.
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { root, gyre, node26, run } = require('./programs');

const USAGE = `Usage: scripts/cases [--runtime 'COMMAND'] [--jobs N] [--record] FILE|FOLDER...
  --runtime  what runs each case; default: build/bin/gyre
  --record   writes each case's .out from Node 26 instead of checking it`;
const TIME_LIMIT_MS = 30_000;
const SHOWN_DIFFERENCES = 8;
const SHOWN_STDERR_LINES = 15;

const hasOldLlhttp = fs.existsSync(`${process.env.LLHTTP || `${root}/.deps/llhttp`}/libllhttp.a`);
const isSkipped = (file) =>
  hasOldLlhttp && fs.readFileSync(file, 'utf8').includes('// Needs llhttp 9.4.3.');

const outputFile = (file) => file.replace(/\.[cm]?js$/, '.out');

function* findScripts(location) {
  if (!fs.statSync(location).isDirectory()) {
    if (/\.[cm]?js$/.test(location)) yield location;
    return;
  }
  for (const name of fs.readdirSync(location).sort()) {
    if (name !== 'node_modules' && name !== 'fixtures')
      yield* findScripts(path.join(location, name));
  }
}

// Latin-1 keeps every byte, so the comparison is exact.
async function runCase(runtime, file) {
  const { stdout, stderr, code, signal, timedOut } = await run([...runtime, path.basename(file)], {
    cwd: path.dirname(file),
    timeoutMs: TIME_LIMIT_MS,
    encoding: 'latin1',
  });
  let ending = signal ? `killed by ${signal}` : `exit ${code}`;
  if (timedOut) ending = 'timed out';
  return { actual: `${stdout}${ending}\n`, stderr };
}

function describeFailure(file, expected, actual, stderr) {
  const [wanted, got] = [expected, actual].map((text) => text.split('\n'));
  const differences = Array.from({ length: Math.max(wanted.length, got.length) }, (_, i) => i)
    .filter((i) => wanted[i] !== got[i])
    .slice(0, SHOWN_DIFFERENCES)
    .flatMap((i) => [`${i + 1} - ${wanted[i] ?? ''}`, `${i + 1} + ${got[i] ?? ''}`]);
  const lines = [...differences, ...stderr.split('\n').slice(0, SHOWN_STDERR_LINES)];
  const details = lines.filter(Boolean).map((line) => `    ${line.slice(0, 240)}\n`);
  return `FAIL ${file} (- expected, + actual)\n${Buffer.from(details.join(''), 'latin1')}`;
}

async function check(runtime, file) {
  const expected = fs.readFileSync(outputFile(file), 'latin1');
  const { actual, stderr } = await runCase(runtime, file);
  // A sanitizer's report may come from a child, or with the exit status that was expected.
  const passed = actual === expected && !/ERROR: \w+Sanitizer|: runtime error: /.test(stderr);
  if (!passed) process.stdout.write(describeFailure(file, expected, actual, stderr));
  return passed;
}

async function record(file) {
  const { actual, stderr } = await runCase([node26], file);
  fs.writeFileSync(outputFile(file), actual, 'latin1');
  if (!actual.endsWith('exit 0\n')) console.log(`${file}: ${actual.split('\n').at(-2)}\n${stderr}`);
  return !actual.endsWith('timed out\n');
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runtime: { type: 'string' },
      jobs: { type: 'string', default: '2' },
      record: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  if (values.help || positionals.length === 0) return console.log(USAGE);

  // Cases run in their own folders, so a relative path would no longer be found.
  const absolute = (word) =>
    word.includes('/') && fs.existsSync(word) ? path.resolve(word) : word;
  const runtime = values.runtime?.split(' ').map(absolute) ?? [gyre];
  const waiting = positionals
    .flatMap((location) => [...findScripts(location)])
    .filter((file) => values.record || fs.existsSync(outputFile(file)))
    .values();

  let passed = 0;
  let failed = 0;
  let skipped = 0;
  const work = async () => {
    for (const file of waiting) {
      if (!values.record && isSkipped(file)) {
        console.log(`SKIP ${file}: this needs llhttp 9.4.3, and set-up found only Debian 13's`);
        skipped++;
      } else if (await (values.record ? record(file) : check(runtime, file))) passed++;
      else failed++;
    }
  };
  await Promise.all(Array.from({ length: Number(values.jobs) }, work));
  console.log(`${passed} passed, ${failed} failed, ${skipped} skipped`);
  process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
}

main();
