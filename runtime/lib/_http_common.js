'use strict';

const { isFieldValue, isToken } = require('../bind/http');
const { HTTPParser, METHODS_BY_NUMBER } = require('./http/public-parser');

module.exports = {
  /** @type {(value: unknown, relaxed?: boolean) => boolean} */
  _checkInvalidHeaderChar: (value, relaxed) => !isFieldValue(`${value}`, relaxed),
  _checkIsHttpToken: (/** @type {unknown} */ name) => isToken(`${name}`),
  CRLF: '\r\n',
  HTTPParser,
  methods: METHODS_BY_NUMBER,
};
