'use strict';
// Usage: derive.js FILE     writes the reader of the record's structures, which the build calls layout.js
//        derive.js --page   rewrites the tables of docs/record-format.md
const fs = require('node:fs');
const path = require('node:path');
const { Schema, camelCase, scalarOf } = require('./schema');

/** @typedef {import('./schema').Field} Field */

const ROOT = path.resolve(__dirname, '../..');
const PAGE = path.join(ROOT, 'docs/record-format.md');
const PAGE_MARK = '<!-- The rest is derived from src/record/format.h. -->\n';
const TITLES = {
  gy_record: 'File',
  gy_thread_state: 'Thread',
  gy_totals: 'Totals',
  gy_chunk: 'Chunk',
  gy_event: 'Event',
};

/** @param {string} enumeration */
const listName = (enumeration) => `${enumeration.replace(/^[a-z]+_/, '').toUpperCase()}_NAMES`;

/** @param {Field} field */
function readerOf({ name, type, offset, count, values }) {
  const { read, size } = scalarOf(type);
  let value = `view.${read}(at + ${offset}${count ? ` + ${size} * index` : ''}${size > 1 ? ', true' : ''})`;
  if (type === 'bool') value = `${value} !== 0`;
  if (type === 'uint64_t') value = `Number(${value})`;
  // A damaged file may hold any number.
  if (values) value = `${listName(values)}[${value}] ?? ${listName(values)}[0]`;
  if (count) value = `Array.from({ length: ${count} }, (_, index) => ${value})`;
  return `${camelCase(name)}: ${value}`;
}

/** Others are read by their offsets. @param {Field} field */
const isPlain = ({ name, type }) =>
  Boolean(scalarOf(type)) && type !== 'char' && name !== 'reserved';

/** @param {Field[]} fields */
const readersOf = (fields) => fields.filter(isPlain).map(readerOf);

/** @param {Schema} schema */
function eventReader(schema) {
  const common = schema.structure('gy_event').fields;
  const type = /** @type {Field} */ (common.find(({ name }) => name === 'type'));
  const cases = schema.eventKinds().map(({ word, value, fields }) => {
    const readers = readersOf([...common.filter((field) => field !== type), ...fields]);
    return `    case ${value}: return { type: /** @type {const} */ ('${word}'), thread, endUs: 0, ${readers.join(', ')} };`;
  });
  return `/** Undefined for an unknown type. @param {DataView} view @param {number} at @param {number} thread */
exports.readEvent = (view, at, thread) => {
  switch (view.getUint8(at + ${type.offset})) {\n${cases.join('\n')}\n  }
};`;
}

/** @param {Schema} schema */
function deriveReader(schema) {
  const lines = ["'use strict';", '// Derived from src/record/format.h.'];
  /** @param {string} name @param {unknown} value */
  const constant = (name, value) =>
    lines.push(
      `const ${name} = /** @type {const} */ (${JSON.stringify(value)});`,
      `exports.${name} = ${name};`,
    );
  for (const { name, value } of schema.enumerations.get('') ?? []) constant(name.slice(3), value);
  for (const { name, constants } of schema.storedEnumerations())
    constant(
      listName(name),
      constants.map(({ word }) => word),
    );
  for (const [name, constants] of schema.enumerations) {
    const flags = Object.fromEntries(constants.map(({ word, value }) => [word, value]));
    if (name.endsWith('_flag')) constant(name.slice(3).toUpperCase(), flags);
  }
  for (const [name, title] of Object.entries(TITLES)) {
    const { size, fields } = schema.structure(name);
    const arrays = fields.filter((field) => !isPlain(field));
    const offsets = Object.fromEntries(arrays.map((field) => [field.name, field.offset]));
    constant(title.toUpperCase(), { size, ...offsets });
    if (name === 'gy_event') continue;
    lines.push(
      '/** @param {DataView} view @param {number} at */',
      `exports.read${title} = (view, at) => ({ ${readersOf(fields).join(', ')} });`,
    );
  }
  return `${[...lines, eventReader(schema)].join('\n')}\n`;
}

/** @param {string[]} heading @param {unknown[][]} rows */
const table = (heading, rows) =>
  [heading, heading.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

/** @param {Field} field */
function typeTitle({ type, count }) {
  const title = scalarOf(type)?.title ?? TITLES[/** @type {keyof TITLES} */ (type)];
  return count === undefined ? title : `${count} × ${title}`;
}

/** @param {Schema} schema */
function derivePage(schema) {
  /** @param {Field} field */
  const cells = (field) => [field.offset, typeTitle(field), `\`${field.name}\``, field.comment];
  const sections = Object.entries(TITLES).map(([name, title]) => {
    const { size, fields } = schema.structure(name);
    return `## ${title}, ${size} bytes\n\n${table(['Offset', 'Type', 'Field', 'Note'], fields.map(cells))}`;
  });
  const kinds = schema
    .eventKinds()
    .flatMap(({ value, comment, fields }) => [
      [`**${value}**`, '', '', '', `**${comment}**`],
      ...fields.map((field) => ['', ...cells(field)]),
    ]);
  const enumerations = [...schema.enumerations]
    .filter(([name]) => name.endsWith('_flag'))
    .map(([name, constants]) => ({ name, constants }))
    .concat(schema.storedEnumerations())
    .map(({ name, constants }) => [
      `\`${name}\``,
      constants.map(({ word, value }) => `${value} ${word}`).join(', '),
    ]);
  sections.push(
    `## Kinds of event\n\n${table(['`type`', 'Offset', 'Type', 'Field', 'Note'], kinds)}`,
    `## Enumerations\n\n${table(['Name', 'Values'], enumerations)}`,
  );
  const [prose] = fs.readFileSync(PAGE, 'utf8').split(PAGE_MARK);
  return `${prose}${PAGE_MARK}\n${sections.join('\n\n')}\n`;
}

module.exports = { PAGE, derivePage };

if (require.main === module) {
  const [target] = process.argv.slice(2);
  const schema = new Schema(ROOT);
  if (target === '--page') fs.writeFileSync(PAGE, derivePage(schema));
  else fs.writeFileSync(target, deriveReader(schema));
}
