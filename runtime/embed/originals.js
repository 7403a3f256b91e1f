'use strict';

// Built-ins load on first use, when a program may have replaced `Map` or `Promise` with its own.
// So each script takes the language's constructors from a copy that is made at start-up.

const ORIGINAL_GLOBALS = `AggregateError Array ArrayBuffer BigInt BigInt64Array BigUint64Array
Boolean DataView Date Error EvalError FinalizationRegistry Float16Array Float32Array Float64Array
Function Int16Array Int32Array Int8Array Iterator Map Number Object Promise Proxy RangeError
ReferenceError RegExp Set SharedArrayBuffer String SuppressedError Symbol SyntaxError TypeError
URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet`.split(/\s/);

/**
 * @param {string} expression A script's module function.
 * @param {boolean} isPackage Packages also look constructors up by name, in `globalThis`.
 * @returns {string} A function that takes the copy and returns the module function.
 */
function withOriginalGlobals(expression, isPackage) {
  const words = new Set(expression.match(/\b[A-Z]\w+/g));
  const names = ORIGINAL_GLOBALS.filter((name) => words.has(name));
  const code = isPackage ? expression.replace(/\bglobalThis\[/g, '$$originals[') : expression;
  return `($originals) => { const { ${names.join(', ')} } = $originals; return ${code}; }`;
}

module.exports = { ORIGINAL_GLOBALS, withOriginalGlobals };
