'use strict';

const PROPERTY_PATH = /(?<![\w$.)\]'"`])((?:[a-z_$][\w$]*\??\.)*)([\w$]*)$/i;
const MODULE_NAME = /\b(?:require|import)\(\s*['"]([\w:/]*)$/;

/** @param {unknown} value */
function namesOf(value) {
  const names = [];
  for (let holder = value; holder != null; holder = Object.getPrototypeOf(holder)) {
    // Listing a large array's indexes would take long and help nobody.
    const isIndexed =
      Array.isArray(holder) || ArrayBuffer.isView(holder) || typeof holder === 'string';
    if (holder !== value || !isIndexed) names.push(...Object.getOwnPropertyNames(holder));
  }
  return names.filter((name) => /^[a-z_$][\w$]*$/i.test(name));
}

/**
 * Only a chain of names is ever evaluated, so nothing is called but getters.
 * @param {string} line
 * @param {(expression: string) => unknown} evaluate
 * @param {{ commands: string[], declared: Set<string> }} known
 * @returns {[choices: string[], stem: string]}
 */
function complete(line, evaluate, { commands, declared }) {
  /** @type {(names: string[], stem: string) => [string[], string]} */
  const among = (names, stem) => [
    [...new Set(names)].filter((name) => name.startsWith(stem)).sort(),
    stem,
  ];
  if (/^\.\w*$/.test(line))
    return among(
      commands.map((name) => `.${name}`),
      line,
    );
  const specifier = MODULE_NAME.exec(line)?.[1];
  if (specifier !== undefined) {
    const names = require('../module/builtins').BUILTIN_NAMES;
    return among(
      [...names, ...names.filter((name) => !name.includes(':')).map((name) => `node:${name}`)],
      specifier,
    );
  }
  const [stem, path] = PROPERTY_PATH.exec(line) ?? [];
  if (stem === undefined) return [[], line];
  try {
    const names = namesOf(evaluate(path ? path.replace(/\??\.$/, '') : 'globalThis'));
    return among(path ? names.map((name) => path + name) : [...names, ...declared], stem);
  } catch {
    return [[], stem];
  }
}

module.exports = { complete };
