'use strict';
// --help, the man page and completion must name the same commands and options as the parsers.
// Each parser prints its --help from the table that it parses by, so that text stands for the table.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { ALIASES, WITHOUT_EFFECT } = require('../../runtime/lib/main/option-table');
const { gyre, root, scratch, succeed } = require('../support/programs');

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.at(-1));
const sameSet = (actual, expected, what) =>
  assert.deepEqual([...new Set(actual)].sort(), [...new Set(expected)].sort(), what);

const OPTION = /(?<![\w-])--?[a-zA-Z](?:[\w.-]*\w)?/g;
const commands = found(/commands\[\] = \{(.*?)\}/s.exec(read('cli/main.c'))[1], /"(\w+)"/g);

const page = read('packaging/gyre.1')
  .replaceAll('\\-', '-')
  .replaceAll(/\\f[BIR]/g, '');
const section = (title) => page.split(/^\.S[HS] /m).find((part) => part.startsWith(`${title}\n`));
const listedInPage = (text) => found(found(text, /^\.TP\n(.*)/gm).join(' '), OPTION);
const listedInHelp = (text) => found(found(text, /^ {2}((?:-\w, )?--\S+)/gm).join(' '), OPTION);

async function complete(words, cwd) {
  const script = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gyre; echo "${COMPREPLY[*]}"';
  const file = path.join(root, 'packaging/completion.bash');
  return found(await succeed(['bash', '-c', script, file, gyre, ...words], { cwd }), /\S+/g);
}

test('every command is in --help, the man page and completion', async (t) => {
  const help = await succeed([gyre, '--help']);
  sameSet(found(/^Commands:\n(.*?)\n\n/ms.exec(help)[1], /^ {2}(\w+)/gm), commands);
  sameSet(found(section('SYNOPSIS'), /^gyre (\w+)/gm), commands);
  sameSet(found(page, /^\.SS gyre (\w+)/gm), commands);
  sameSet(await complete([''], scratch(t)), commands);
});

test("so is each of the runtime's options", async () => {
  const options = listedInHelp(await succeed([gyre, '--help']));
  const unlisted = [...Object.keys(ALIASES), ...found(WITHOUT_EFFECT.join(' '), OPTION)];
  const text = section('RUNTIME OPTIONS');
  sameSet(found(text, OPTION), [...options, ...unlisted]);
  assert.deepEqual(
    options.filter((option) => !listedInPage(text).includes(option)),
    [],
  );
  sameSet(await complete(['--']), found(options.join(' '), /--\S+/g));
});

for (const command of commands) {
  test(`and each option of ${command}, with its kinds`, async () => {
    const help = await succeed([gyre, command, '--help']);
    const options = listedInHelp(help);
    const text = section(`gyre ${command}`);
    // The page says once that every command has --help.
    sameSet([...listedInPage(text), '-h', '--help'], options);
    sameSet(await complete([command, '--']), found(options.join(' '), /--\S+/g));
    for (const [, option, list] of help.matchAll(/^ {2}(--[\w-]+)\W+KINDS.*\n +(\S+)/gm)) {
      const kinds = list.split(',');
      const entry = text.split('.TP\n').find((each) => each.startsWith(option));
      for (const kind of kinds) assert.match(entry, new RegExp(`\\b${kind}\\b`));
      sameSet(await complete([command, option, '=']), kinds);
    }
  });
}

test("completion adds to a list of kinds, and leaves a program's own words alone", async () => {
  assert.deepEqual(await complete(['explore', '--without', 'date,ra']), ['date,random']);
  assert.deepEqual(await complete(['explore', '--faults', '=', 'ei']), ['eio']);
  assert.deepEqual(await complete(['explore', '--faults', '--fi']), ['--first']);
  assert.deepEqual(await complete(['trace', '--', 'node', '--']), []);
});

test('the man page has every GYRE_ variable that the source reads or sets', async () => {
  const quoted = `["']GYRE_[A-Z_]+["'=]`;
  const grep = ['grep', '-rhoE', '--include=*.[ch]', '--include=*.js', quoted];
  const source = await succeed([...grep, 'src', 'runtime', 'tools', 'cli'], { cwd: root });
  sameSet(found(section('ENVIRONMENT'), /GYRE_\w+/g), found(source, /GYRE_\w+/g));
});
