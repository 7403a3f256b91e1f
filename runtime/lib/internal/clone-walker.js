'use strict';
// Tells the kinds of object apart, for structuredClone and v8.serialize. The latter's walk visits
// each object once, however often it is referred to.

const { classOf } = require('../../bind/value');
const types = require('../util/types');

/**
 * 'opaque' objects hide their contents; 'other' is any class that is not named here.
 * @typedef {'plain' | 'array' | 'date' | 'regexp' | 'map' | 'set' | 'error' | 'arrayBuffer'
 *   | 'sharedArrayBuffer' | 'view' | 'boxed' | 'opaque' | 'other'} Kind
 */

/**
 * @template Mark, Result
 * @typedef {object} Visitor
 * @property {(value: unknown) => Result} leaf For a primitive or a function.
 * @property {(object: object, kind: Kind) => Mark} begin What is to stand for the object when it is met again.
 * @property {(object: object, kind: Kind, mark: Mark) => Result} fill Walks its contents.
 * @property {(mark: Mark) => Result} repeat For an object that has been met before.
 * @property {Map<unknown, Mark>} marks
 */

const PLAIN = classOf({});

/** @type {[Kind, (object: object) => boolean][]} Proxies come first, as one can pass for an array. */
const TESTS = [
  ['opaque', types.isProxy],
  ['array', Array.isArray],
  ['date', types.isDate],
  ['regexp', types.isRegExp],
  ['map', types.isMap],
  ['set', types.isSet],
  ['error', types.isNativeError],
  ['arrayBuffer', types.isArrayBuffer],
  ['sharedArrayBuffer', types.isSharedArrayBuffer],
  ['view', ArrayBuffer.isView],
  ['boxed', types.isBoxedPrimitive],
  ['opaque', types.isPromise],
  ['opaque', types.isWeakMap],
  ['opaque', types.isWeakSet],
];

/** @type {(object: object) => Kind} */
function kindOf(object) {
  if (classOf(object) === PLAIN || object === require('../../bind/process').env) return 'plain';
  for (let i = 0; i < TESTS.length; i++) if (TESTS[i][1](object)) return TESTS[i][0];
  return 'other';
}

/**
 * @template Mark, Result
 * @param {Visitor<Mark, Result>} visitor
 * @param {unknown} value
 * @returns {Result}
 */
function walk(visitor, value) {
  if (typeof value !== 'object' || value === null) return visitor.leaf(value);
  const earlier = visitor.marks.get(value);
  if (earlier !== undefined) return visitor.repeat(earlier);
  const kind = kindOf(value);
  const mark = visitor.begin(value, kind);
  visitor.marks.set(value, mark);
  return visitor.fill(value, kind, mark);
}

module.exports = { kindOf, walk };
