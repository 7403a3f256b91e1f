'use strict';

const { nonIndexKeys } = require('../../bind/value');

/** @type {(buffer: Buffer, limit: number, options?: object) => string} */
function inspectBuffer(buffer, limit, options) {
  const hidden = buffer.length - limit;
  let text = buffer.toString('hex', 0, limit).replace(/..(?!$)/g, '$& ');
  if (hidden > 0) text += ` ... ${hidden} more byte${hidden > 1 ? 's' : ''}`;
  const keys = options ? nonIndexKeys(buffer, true) : [];
  if (keys.length > 0) {
    const extras = Object.fromEntries(keys.map((key) => [key, Reflect.get(buffer, key)]));
    const oneLine = { ...options, breakLength: Infinity, compact: true };
    text += `${text && ', '}${require('../util/inspect').inspect(extras, oneLine).slice(2, -2)}`;
  }
  return `<${buffer.constructor?.name || 'Buffer'} ${text}>`;
}

module.exports = { inspectBuffer };
