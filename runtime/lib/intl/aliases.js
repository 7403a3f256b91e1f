'use strict';

// Replaces the outdated parts of a locale identifier (UTS #35, annex C). ICU has the data, but
// does this only in its C++ API.

const icu = require('../../bind/intl');
const { baseName, joinFields, parseTransform, validTag } = require('./tags');

/** @typedef {import('./tags').Tag} Tag */

/** @type {(kind: string, code: string) => string | undefined} */
const replacementOf = (kind, code) =>
  icu.readResource('metadata', `alias/${kind}/${code}/replacement`);

/** @type {(tag: Tag, adds: boolean) => Tag} Its language, script and region alone. */
function likelySubtags(tag, adds) {
  const id = baseName({ ...tag, variants: [] }).replaceAll('-', '_');
  return validTag(icu.likelySubtags(id, adds));
}

/** @type {(tag: Tag) => boolean} Returns whether a rule applied. */
function replaceLanguage(tag) {
  const { language, region, variants } = tag;
  /** @type {{ language: string, region?: string, variants: string[] }[]} */
  const rules = [
    ...variants.map((variant) => ({ language, variants: [variant] })),
    ...(region ? [{ language, region, variants: [] }] : []),
    { language, variants: [] },
    ...(variants.length > 1 ? [{ language: 'und', variants }] : []),
    ...variants.map((variant) => ({ language: 'und', variants: [variant] })),
  ];
  for (const rule of rules) {
    const code = [rule.language, rule.region?.toUpperCase(), ...rule.variants].filter(Boolean);
    const found = replacementOf('language', code.join('_'));
    if (!found) continue;
    const replacement = validTag(found.replaceAll('_', '-'));
    if (replacement.language !== 'und') tag.language = replacement.language;
    tag.script ??= replacement.script;
    if (rule.region || !region) tag.region = replacement.region;
    const kept = variants.filter((variant) => !rule.variants.includes(variant));
    tag.variants = [...kept, ...replacement.variants];
    return true;
  }
  return false;
}

/** @param {Tag} tag */
function replaceRegion(tag) {
  const found = tag.region && replacementOf('territory', tag.region.toUpperCase());
  if (!found) return;
  // A country that has split up becomes the successor where the language is spoken.
  const successors = found.toLowerCase().split(' ');
  const likely = likelySubtags({ ...tag, region: undefined }, true).region;
  tag.region = successors.find((region) => region === likely) ?? successors[0];
}

/** @type {(key: string, value: string) => string} */
function canonicalValue(key, value) {
  if (key === 'rg' || key === 'sd') {
    const place = replacementOf('subdivision', value)?.split(' ')[0].toLowerCase() ?? value;
    return place.length === 2 ? `${place}zzzz` : place;
  }
  return value && icu.keywordValue(key, value);
}

/** @param {string} text */
function canonicalTransform(text) {
  const { source, fields } = /** @type {NonNullable<ReturnType<parseTransform>>} */ (
    parseTransform(text)
  );
  for (const [key, value] of fields) fields.set(key, canonicalValue(key, value));
  const head = source ? [baseName(canonicalize(source)).toLowerCase()] : [];
  return [...head, ...joinFields(fields)].join('-');
}

/** @param {Tag} tag It is changed, and returned. */
function canonicalize(tag) {
  if (replaceLanguage(tag)) replaceLanguage(tag);
  replaceRegion(tag);
  if (tag.script) {
    const script = tag.script[0].toUpperCase() + tag.script.slice(1);
    tag.script = (replacementOf('script', script) ?? script).toLowerCase();
  }
  const variants = new Set(tag.variants.map((name) => replacementOf('variant', name) ?? name));
  if (variants.size === 1 && variants.delete('posix')) tag.keywords.set('va', 'posix');
  tag.variants = [...variants];
  for (const [key, given] of tag.keywords) {
    const value = canonicalValue(key, given);
    tag.keywords.set(key, value === 'true' ? '' : value);
  }
  const transform = tag.extensions.get('t');
  if (transform) tag.extensions.set('t', canonicalTransform(transform));
  return tag;
}

module.exports = { canonicalize, likelySubtags };
