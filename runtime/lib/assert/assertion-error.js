'use strict';
// AssertionError, and the messages that it makes from the values compared.

const validate = require('../internal/validate');

/** @type {(value: unknown, options?: object) => string} */
const inspect = (value, options) => require('../util/inspect').inspect(value, options);

/**
 * Two errors' stacks always differ, and are not what is compared.
 * @type {(value: unknown, depth?: number) => unknown}
 */
function withoutStack(value, depth = 0) {
  if (!(value instanceof Error) || depth > 10) return value;
  const copy = Object.assign(Object.create(Object.getPrototypeOf(value)), value);
  for (const key of ['name', 'message', 'cause']) {
    const own = Reflect.get(value, key);
    if (
      key in value &&
      !Object.hasOwn(copy, key) &&
      (key !== 'name' || own !== value.constructor?.name)
    ) {
      Object.defineProperty(copy, key, { value: withoutStack(own, depth + 1) });
    }
  }
  return copy;
}

/**
 * One property a line, in a fixed order, so that the lines can be compared.
 * @param {unknown} value
 */
function inspectInFull(value) {
  const whole = { depth: 1000, maxArrayLength: Infinity, maxStringLength: Infinity };
  return inspect(withoutStack(value), {
    ...whole,
    compact: false,
    customInspect: false,
    sorted: true,
    getters: true,
  });
}

/** @type {Record<string, string | undefined>} */
const HEADINGS = {
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
};

const CONTEXT_LINES = 5;

/** @type {(actual: string[], expected: string[], full: boolean) => string} */
function lineDifference(actual, expected, full) {
  /** @type {(a: string, b: string) => boolean} */
  const same = (a, b) => a === b || `${a},` === b || a === `${b},`;
  const lines = [];
  let skipped = false;
  /** @type {string[]} */
  let unchanged = [];
  /** @param {boolean} isLast */
  function flush(isLast) {
    const cut = !full && unchanged.length > CONTEXT_LINES + 2;
    skipped ||= cut && !isLast;
    if (!cut) lines.push(...unchanged);
    else
      lines.push(
        ...unchanged.slice(0, CONTEXT_LINES),
        ...(isLast ? [] : ['...', unchanged.at(-1)]),
      );
    unchanged = [];
  }
  for (const [operation, line] of require('../util/diff').shortestEdit(actual, expected, same)) {
    if (operation === 0) {
      unchanged.push(`  ${line}`);
    } else {
      flush(false);
      lines.push(`${operation > 0 ? '+' : '-'} ${line}`);
    }
  }
  flush(true);
  return `+ actual - expected${skipped ? '\n... Skipped lines' : ''}\n\n${lines.join('\n')}`;
}

/** @type {(actual: unknown, expected: unknown, operator: string, custom: string | undefined, full: boolean) => string} */
function describeDifference(actual, expected, operator, custom, full) {
  const [a, b] = [inspectInFull(actual), inspectInFull(expected)];
  const areObjects = Object(actual) === actual && Object(expected) === expected;
  let heading =
    operator === 'strictEqual' && areObjects
      ? 'Expected "actual" to be reference-equal to "expected":'
      : HEADINGS[operator];
  let body;
  if (a === b && areObjects) {
    heading = 'Values have same structure but are not reference-equal:';
    body = `\n${full ? a : a.split('\n', 50).join('\n')}`;
  } else if (areObjects || a.includes('\n') || b.includes('\n')) {
    body = lineDifference(a.split('\n'), b.split('\n'), full);
  } else {
    const quotes = 2 * (+(typeof actual === 'string') + +(typeof expected === 'string'));
    const isShort = a.length + b.length - quotes <= 12 && (actual !== 0 || expected !== 0);
    body = isShort ? `\n${a} !== ${b}` : `+ actual - expected\n\n+ ${a}\n- ${b}`;
    const column = a.split('').findIndex((letter, index) => letter !== b[index]);
    const fits = a.length + b.length <= (process.stderr.isTTY ? process.stderr.columns : 80);
    if (!isShort && quotes === 4 && fits && column > 2) body += `\n${' '.repeat(column + 2)}^`;
  }
  return `${custom ?? heading}\n${body}\n`;
}

/** @type {(actual: unknown, expected: unknown, operator: string, full: boolean) => string} */
function describeFailure(actual, expected, operator, full) {
  /** @type {(text: string, limit: number) => string} */
  const clip = (text, limit) =>
    full || text.length <= limit ? text : `${text.slice(0, limit - 3)}...`;
  const [a, b] = [inspectInFull(actual), inspectInFull(expected)];
  if (operator === 'notStrictEqual' || operator === 'notDeepStrictEqual') {
    let heading = 'not to be strictly deep-equal to';
    if (operator === 'notStrictEqual')
      heading =
        Object(actual) === actual
          ? 'not to be reference-equal to "expected"'
          : 'to be strictly unequal to';
    const lines = a.split('\n');
    const shown = lines.length > 50 && !full ? [...lines.slice(0, 46), '...'].join('\n') : a;
    return `Expected "actual" ${heading}:${a.length > 5 ? '\n\n' : ' '}${shown}${lines.length > 1 ? '\n' : ''}`;
  }
  if (operator === 'notDeepEqual' && a === b)
    return `Expected "actual" not to be loosely deep-equal to:\n\n${clip(a, 1024)}`;
  if (operator !== 'deepEqual' && operator !== 'notDeepEqual')
    return `${clip(a, 512)} ${operator} ${clip(b, 512)}`;
  const not = operator === 'deepEqual' ? '' : 'not ';
  return `Expected values ${not}to be loosely deep-equal:\n\n${clip(a, 512)}\n\nshould ${not}loosely deep-equal\n\n${clip(b, 512)}`;
}

class AssertionError extends Error {
  /** @param {{ message?: unknown, actual?: unknown, expected?: unknown, operator?: string, stackStartFn?: Function, diff?: string }} options */
  constructor(options) {
    validate.checkObject(options, 'options');
    const { message, actual, expected, operator, stackStartFn, diff = 'simple' } = options;
    const custom = message == null ? undefined : String(message);
    super(
      operator && Object.hasOwn(HEADINGS, operator)
        ? describeDifference(actual, expected, operator, custom, diff === 'full')
        : (custom ?? describeFailure(actual, expected, `${operator}`, diff === 'full')),
    );
    this.generatedMessage = !message;
    this.code = 'ERR_ASSERTION';
    this.actual = actual;
    this.expected = expected;
    this.operator = operator;
    this.diff = diff;
    // The stack's heading shows the code.
    Object.defineProperty(this, 'name', {
      value: 'AssertionError [ERR_ASSERTION]',
      writable: true,
      configurable: true,
    });
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    void this.stack;
    this.name = 'AssertionError';
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** The message has the values in full. @type {(depth: number, options: object) => string} */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    return inspect(this, { ...options, customInspect: false, depth: 0 });
  }
}

module.exports = { AssertionError, inspect };
