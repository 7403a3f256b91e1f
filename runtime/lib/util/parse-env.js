'use strict';

const { checkString } = require('../internal/validate');

const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([^#=\s][^=\n]*)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*)).*/gm;

/**
 * The variables that the text of a .env file sets.
 * @param {string} content
 * @returns {Record<string, string>}
 */
function parseEnv(content) {
  checkString(content, 'content');
  const variables = new Map();
  for (const [, name, double, single, back, bare] of content
    .replace(/^\ufeff|\r/g, '')
    .matchAll(ASSIGNMENT)) {
    variables.set(name.trim(), double?.replaceAll('\\n', '\n') ?? single ?? back ?? bare.trim());
  }
  return Object.setPrototypeOf(
    Object.fromEntries([...variables].sort(([a], [b]) => (a < b ? -1 : 1))),
    null,
  );
}

module.exports = { parseEnv };
