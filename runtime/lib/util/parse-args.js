'use strict';
// util.parseArgs

const { invalidArgType, invalidArgValue, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');

/** @typedef {Map<string, import('node:util').ParseArgsOptionDescriptor>} Options */
/**
 * @typedef {{ kind: 'option', name: string, rawName: string, index: number, value: string | undefined, inlineValue: boolean | undefined }} OptionToken
 * @typedef {OptionToken | { kind: 'positional', index: number, value: string } | { kind: 'option-terminator', index: number }} Token
 */

/** @type {(code: string, message: string) => Error} */
const usageError = (code, message) => nodeError(TypeError, `ERR_PARSE_ARGS_${code}`, message);

/** @param {string} text */
const looksLikeOption = (text) => text.length > 1 && text[0] === '-';

/** @type {(option: import('node:util').ParseArgsOptionDescriptor, path: string) => void} */
function checkOption(option, path) {
  validate.checkObject(option, path);
  const { type, short, multiple, default: fallback } = option;
  if (type !== 'string' && type !== 'boolean')
    throw invalidArgType(`${path}.type`, "('string|boolean')", type);
  if (short !== undefined) {
    validate.checkString(short, `${path}.short`);
    if (short.length !== 1)
      throw invalidArgValue(`${path}.short`, short, 'must be a single character');
  }
  if (multiple !== undefined) validate.checkBoolean(multiple, `${path}.multiple`);
  if (fallback === undefined) return;
  if (multiple) validate.checkArray(fallback, `${path}.default`);
  (multiple ? /** @type {unknown[]} */ (fallback) : [fallback]).forEach((value, index) => {
    if (typeof value !== type)
      throw invalidArgType(`${path}.default${multiple ? `[${index}]` : ''}`, type, value);
  });
}

/** @type {(args: string[], options: Options) => Token[]} */
function tokenize(args, options) {
  /** @type {Token[]} */
  const tokens = [];
  let index = 0;
  /** @param {string} name */
  const takesValue = (name) => options.get(name)?.type === 'string';
  /** @type {(name: string, rawName: string, value?: string) => void} */
  const addOption = (name, rawName, value) => {
    const at = index;
    let inlineValue = value === undefined ? undefined : true;
    if (!inlineValue && takesValue(name) && index + 1 < args.length)
      [value, inlineValue] = [args[++index], false];
    tokens.push({ kind: 'option', name, rawName, index: at, value, inlineValue });
  };

  for (let ended = false; index < args.length; index++) {
    const arg = args[index];
    if (ended || !looksLikeOption(arg)) {
      tokens.push({ kind: 'positional', index, value: arg });
    } else if (arg === '--') {
      tokens.push({ kind: 'option-terminator', index });
      ended = true;
    } else if (arg[1] === '-') {
      const equals = arg.indexOf('=', 3);
      if (equals < 0) addOption(arg.slice(2), arg);
      else addOption(arg.slice(2, equals), arg.slice(0, equals), arg.slice(equals + 1));
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name =
          [...options.keys()].find((key) => options.get(key)?.short === arg[at]) ?? arg[at];
        addOption(name, `-${arg[at]}`, (takesValue(name) && arg.slice(at + 1)) || undefined);
        if (takesValue(name)) break;
      }
    }
  }
  return tokens;
}

/** @type {(token: OptionToken, name: string, options: Options, allowPositionals: boolean) => void} */
function checkUsage(
  { rawName, value, inlineValue, name: written },
  name,
  options,
  allowPositionals,
) {
  const option = options.get(name);
  if (option === undefined || (name !== written && option.type !== 'boolean')) {
    const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw usageError(
      'UNKNOWN_OPTION',
      `Unknown option '${rawName}'${allowPositionals ? hint : ''}`,
    );
  }
  const spellings = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  let fault;
  if (option.type === 'boolean') {
    if (value !== undefined) fault = `'${spellings}' does not take an argument`;
  } else if (value === undefined) {
    fault = `'${spellings} <value>' argument missing`;
  } else if (!inlineValue && looksLikeOption(value)) {
    const shortWay = rawName[1] === '-' ? '' : ` or '${rawName}-XYZ'`;
    fault =
      `'${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
      `To specify an option argument starting with a dash use '--${name}=-XYZ'${shortWay}.`;
  }
  if (fault) throw usageError('INVALID_OPTION_VALUE', `Option ${fault}`);
}

function programArguments() {
  const hasNoScript = process.execArgv.some((flag) =>
    /^(-e|-p|-pe|--eval|--print)(=|$)/.test(flag),
  );
  return process.argv.slice(hasNoScript ? 1 : 2);
}

/** @param {import('node:util').ParseArgsConfig} [config] */
function parseArgs(config = {}) {
  const args = config.args ?? programArguments();
  const strict = config.strict ?? true;
  const allowPositionals = config.allowPositionals ?? !strict;
  const flags = {
    strict,
    allowPositionals,
    tokens: config.tokens ?? false,
    allowNegative: config.allowNegative ?? false,
  };
  validate.checkArray(args, 'args');
  for (const [name, flag] of Object.entries(flags)) validate.checkBoolean(flag, name);
  validate.checkObject(config.options ?? {}, 'options');
  const options = new Map(Object.entries(config.options ?? {}));
  for (const [name, option] of options) checkOption(option, `options.${name}`);

  const tokens = tokenize(/** @type {string[]} */ (args), options);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (!allowPositionals) {
        const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
        throw usageError('UNEXPECTED_POSITIONAL', message);
      }
      positionals.push(token.value);
    } else if (token.kind === 'option') {
      const negated =
        flags.allowNegative && token.name.startsWith('no-') && token.value === undefined;
      const name = negated ? token.name.slice(3) : token.name;
      if (strict)
        checkUsage(token, options.has(token.name) ? token.name : name, options, allowPositionals);
      token.name = name;
      if (name === '__proto__') continue;
      if (options.get(name)?.multiple) (values[name] ??= []).push(token.value ?? !negated);
      else values[name] = token.value ?? !negated;
    }
  }
  for (const [name, option] of options) {
    if (option.default !== undefined && name !== '__proto__') values[name] ??= option.default;
  }
  return flags.tokens ? { values, positionals, tokens } : { values, positionals };
}

module.exports = { parseArgs };
