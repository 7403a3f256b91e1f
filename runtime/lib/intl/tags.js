'use strict';

// The syntax of locale identifiers (UTS #35).

/**
 * @typedef {object} Tag All in lower case.
 * @property {string} language
 * @property {string} [script]
 * @property {string} [region]
 * @property {string[]} variants
 * @property {string[]} attributes Of the "u" extension.
 * @property {Map<string, string>} keywords Of the same. One that is just true has an empty value.
 * @property {Map<string, string>} extensions The others, by their letter, with "x" for private use.
 */

const LANGUAGE = '[a-z]{2,3}|[a-z]{5,8}';
const SCRIPT = '[a-z]{4}';
const REGION = '[a-z]{2}|\\d{3}';
const VARIANT = '[a-z\\d]{5,8}|\\d[a-z\\d]{3}';
const TAG = new RegExp(
  `^(${LANGUAGE})(?:-(${SCRIPT}))?(?:-(${REGION}))?((?:-(?:${VARIANT}))*)` +
    '((?:-[a-wyz\\d](?:-[a-z\\d]{2,8})+)*)(?:-x-([a-z\\d]{1,8}(?:-[a-z\\d]{1,8})*))?$',
);

/** @type {(pattern: string) => RegExp} */
const whole = (pattern) => new RegExp(`^(?:${pattern})$`, 'i');

/** @param {string} text Subtags, each after a hyphen. */
const subtagsOf = (text) => text.split('-').slice(1);

/**
 * Splits an extension into what precedes its first key, and each key with its value.
 * @param {string} text
 * @param {RegExp} key
 */
function splitFields(text, key) {
  const [head, ...rest] = `-${text}`.split(key);
  /** @type {Map<string, string>} */
  const fields = new Map();
  for (let i = 0; i < rest.length; i += 2)
    if (!fields.has(rest[i])) fields.set(rest[i], rest[i + 1].slice(1));
  return { head, fields };
}

/**
 * @param {string} text A "t" extension.
 * @returns {{ source?: Tag, fields: Map<string, string> } | undefined}
 */
function parseTransform(text) {
  const { head, fields } = splitFields(text, /-([a-z]\d)\b/);
  const source = head ? parseTag(head.slice(1)) : undefined;
  const isValid = [...fields.values()].every((value) => /^\w{3,}(?:-\w{3,})*$/.test(value));
  return isValid && (source || !head) ? { source, fields } : undefined;
}

/**
 * @param {string} text
 * @returns {Tag | undefined}
 */
function parseTag(text) {
  const match = /^[\w-]+$/.test(text) && TAG.exec(text.toLowerCase());
  if (!match) return undefined;
  const [, language, script, region, variantText, extensionText, privateUse] = match;
  const variants = subtagsOf(variantText);
  if (new Set(variants).size < variants.length) return undefined;
  /** @type {Tag} */
  const tag = {
    language,
    script,
    region,
    variants,
    attributes: [],
    keywords: new Map(),
    extensions: new Map(),
  };
  if (extensionText && !readExtensions(tag, extensionText)) return undefined;
  if (privateUse) tag.extensions.set('x', privateUse);
  return tag;
}

/** @type {(tag: Tag, text: string) => boolean} Returns whether they are valid. */
function readExtensions(tag, text) {
  const { fields } = splitFields(text.slice(1), /-(\w)\b/);
  if (fields.size !== text.match(/-\w\b/g)?.length) return false;
  const unicode = fields.get('u');
  if (unicode) {
    const { head, fields: keywords } = splitFields(unicode, /-(\w\w)\b/);
    if ([...keywords.keys()].some((key) => /\d$/.test(key))) return false;
    tag.attributes = [...new Set(subtagsOf(head))];
    tag.keywords = keywords;
    fields.delete('u');
  }
  tag.extensions = fields;
  const transform = fields.get('t');
  return !transform || parseTransform(transform) !== undefined;
}

/** @param {Map<string, string>} fields */
const joinFields = (fields) =>
  [...fields.keys()].sort().map((key) => (fields.get(key) ? `${key}-${fields.get(key)}` : key));

/** @param {Tag} tag */
function baseName({ language, script, region, variants }) {
  let name = language;
  if (script) name += `-${script[0].toUpperCase()}${script.slice(1)}`;
  if (region) name += `-${region.toUpperCase()}`;
  return variants.length > 0 ? `${name}-${variants.toSorted().join('-')}` : name;
}

/** @param {Tag} tag */
function formatTag(tag) {
  const extensions = new Map(tag.extensions);
  const unicode = [...tag.attributes.toSorted(), ...joinFields(tag.keywords)].join('-');
  if (unicode) extensions.set('u', unicode);
  const privateUse = extensions.delete('x') ? `-x-${tag.extensions.get('x')}` : '';
  return [baseName(tag), ...joinFields(extensions)].join('-') + privateUse;
}

/** @param {string} text */
function validTag(text) {
  const tag = parseTag(text);
  if (!tag) throw new RangeError(`Invalid language tag: ${text}`);
  return tag;
}

const SUBTAGS = { language: whole(LANGUAGE), script: whole(SCRIPT), region: whole(REGION) };

module.exports = {
  SUBTAGS,
  baseName,
  formatTag,
  joinFields,
  parseTag,
  parseTransform,
  validTag,
};
