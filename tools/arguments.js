'use strict';
// A tool's command line: its options, then `FILE [ARG...]` or `-- PROGRAM [ARG...]`.
const fs = require('node:fs');
const path = require('node:path');
const { ToolError } = require('./errors');

/**
 * @typedef {{ command: string[], isProgram: boolean }} Target
 * @typedef {[name: string, value: '' | 'N' | 'DURATION' | 'FILE' | 'OUTPUT' | 'FOLDER' | 'OUTPUTS' | 'I/N' | '[HOST:]PORT' | 'COMMAND' | 'KINDS' | '[=KINDS]', help: string, kinds?: string[]]} Option
 * @typedef {{ usage: string, about: string, options: Option[], operands?: number, hasNoTarget?: boolean }} Syntax
 */

/** @type {Record<string, number>} */
const MILLISECONDS = { us: 0.001, ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Help shows these kinds, of what a tool writes, by their plain names. @type {Record<string, string>} */
const WRITTEN = { OUTPUT: 'FILE', OUTPUTS: 'FOLDER' };

/** Found out now, and not after an hour's run. @param {string} name @param {boolean} isFolder */
function checkWritable(name, isFolder) {
  const existing = fs.statSync(name, { throwIfNoEntry: false });
  if (existing && existing.isDirectory() !== isFolder)
    throw new ToolError(`${name} is ${isFolder ? 'not ' : ''}a folder`);
  if (!existing && isFolder) checkWritable(path.dirname(name), true);
  else fs.accessSync(existing ? name : path.dirname(name), fs.constants.W_OK);
}

/** @param {Option} option @param {string} text */
function parseValue([name, kind, , kinds], text) {
  const refuse = (/** @type {string} */ example) =>
    new ToolError(`--${name} takes ${example}, not '${text}'`);
  if (kinds) {
    const chosen = text.toLowerCase().split(',');
    if (!chosen.every((each) => kinds.includes(each))) throw refuse(`any of ${kinds.join(',')}`);
    return chosen;
  }
  if (kind === 'N') {
    if (!/^\d{1,9}$/.test(text)) throw refuse('a whole number');
    return Number(text);
  }
  if (kind === 'DURATION') {
    const [, amount, unit] = /^(\d{1,9}(?:\.\d+)?)(us|ms|s|m|h)$/.exec(text) ?? [];
    if (!amount || Number(amount) * MILLISECONDS[unit] >= 2 ** 31)
      throw refuse('a duration such as 50ms or 2s');
    return Number(amount) * MILLISECONDS[unit];
  }
  if (kind === 'I/N') {
    const [index, count] = (/^(\d{1,6})\/(\d{1,6})$/.exec(text) ?? []).slice(1).map(Number);
    if (!(index >= 1 && index <= count)) throw refuse('a share such as 1/4');
    return { index, count };
  }
  if (kind === '[HOST:]PORT') {
    const [, bracketed, host = '127.0.0.1', port] =
      /^(?:\[(.+)\]:|([^:]+):)?(\d{1,5})$/.exec(text) ?? [];
    if (!(Number(port) <= 65535)) throw refuse('a port, or a host and port such as 0.0.0.0:9464');
    return { host: bracketed ?? host, port: Number(port) };
  }
  if (text === '') throw refuse('a name');
  if (kind in WRITTEN) checkWritable(text, kind === 'OUTPUTS');
  return text;
}

/** @param {Syntax} syntax */
function helpText({ usage, about, options, hasNoTarget }) {
  const rows = options.map(([name, value, help, kinds]) => {
    const form = `--${name}${value.startsWith('[=') ? '' : ' '}${WRITTEN[value] ?? value}`;
    return `  ${form.padEnd(26)}${help}\n${kinds ? `${' '.repeat(28)}${kinds.join(',')}\n` : ''}`;
  });
  rows.push(`  ${'-h, --help'.padEnd(26)}print this\n`);
  const target =
    "TARGET is FILE [ARG...] for Gyre's runtime, or -- PROGRAM [ARG...] for Node or any other.\n";
  return `Usage: ${usage}\n\n${about}\n${hasNoTarget ? '' : target}\n${rows.join('')}`;
}

/**
 * @param {string[]} args
 * @param {Syntax} syntax
 * @returns {{ values: Record<string, any>, operands: string[], target: Target }}
 */
function parseArguments(args, syntax) {
  /** @type {Record<string, any>} */
  const values = {};
  const operands = [];
  const rest = [...args];
  while (rest.length > 0 && rest[0] !== '--') {
    if (!rest[0].startsWith('-')) {
      if (operands.length === (syntax.operands ?? 0)) break;
      operands.push(...rest.splice(0, 1));
      continue;
    }
    const [, dashes, name, attached] = /^(-+)([^=]*)(?:=(.*))?$/s.exec(rest.splice(0, 1)[0]) ?? [];
    if (name === 'help' || name === 'h') {
      process.stdout.write(helpText(syntax));
      process.exit(0);
    }
    const option = syntax.options.find(([known]) => known === name);
    if (!option) throw new ToolError(`there is no option ${dashes}${name} (see --help)`);
    const whenBare = option[1] === '[=KINDS]' ? option[3]?.join() : undefined;
    const text = option[1] === '' ? '' : (attached ?? whenBare ?? rest.shift());
    if (text === undefined) throw new ToolError(`--${name} needs a value (see --help)`);
    if (option[1] === '' && attached !== undefined) throw new ToolError(`--${name} takes no value`);
    values[name] = option[1] === '' ? true : parseValue(option, text);
  }
  const isProgram = rest[0] === '--';
  const command = rest.slice(Number(isProgram));
  if (syntax.hasNoTarget && rest.length > 0) throw new ToolError('it takes no arguments');
  if (command.length === 0 && !syntax.hasNoTarget && !('from' in values || 'pid' in values))
    throw new ToolError(`nothing to run. Usage: ${syntax.usage}`);
  return { values, operands, target: { command, isProgram } };
}

module.exports = { parseArguments };
