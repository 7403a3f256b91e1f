'use strict';
// Reads the record's schema, src/record/format.h, and the enumerations that it names.
const fs = require('node:fs');
const path = require('node:path');

/**
 * @typedef {{ name: string, word: string, value: number, comment: string }} Constant
 * @typedef {{ name: string, type: string, count?: number, offset: number, comment: string, values?: string }} Field
 *   `values` names the enumeration of which it holds a value.
 * @typedef {{ size: number, alignment: number, fields: Field[], variants: Map<string, Field[]> }} Structure
 *   `variants` are the members of its union.
 */

const HEADERS = [
  'src/record/format.h',
  'src/loop/hooks.h',
  'src/pool/pool.h',
  'include/gyre/record.h',
];

/** Each is aligned to its size. `read` is the method of DataView. */
const SCALARS = {
  bool: { size: 1, read: 'getUint8', title: 'bool' },
  char: { size: 1, read: 'getUint8', title: 'byte' },
  uint8_t: { size: 1, read: 'getUint8', title: 'u8' },
  uint16_t: { size: 2, read: 'getUint16', title: 'u16' },
  uint32_t: { size: 4, read: 'getUint32', title: 'u32' },
  int32_t: { size: 4, read: 'getInt32', title: 'i32' },
  uint64_t: { size: 8, read: 'getBigUint64', title: 'u64' },
  float: { size: 4, read: 'getFloat32', title: 'f32' },
  double: { size: 8, read: 'getFloat64', title: 'f64' },
  gyre_text: { size: 4, read: 'getUint32', title: 'text' },
};

/** @param {string} type */
const scalarOf = (type) => SCALARS[/** @type {keyof SCALARS} */ (type)];
/** @param {string} name */
const camelCase = (name) => name.toLowerCase().replace(/_(.)/g, (_, next) => next.toUpperCase());
/** @param {number} offset @param {number} alignment */
const alignUp = (offset, alignment) => Math.ceil(offset / alignment) * alignment;

/** @param {string} body @returns {Constant[]} */
function parseConstants(body) {
  const rows = [...body.matchAll(/^ +(\w+)(?: = (\d+))?,? *(?:\/[/*] (.*?)(?: \*\/)?)?$/gm)];
  return rows.map(([, name, value, comment = ''], index) => ({
    name,
    word: /^"(.*)"$/.exec(comment)?.[1] ?? camelCase(name.replace(/^[A-Z]+_[A-Z]+_/, '')),
    value: Number(value ?? index),
    comment,
  }));
}

class Schema {
  /** @type {Map<string, Constant[]>} The nameless one of the schema is ''. */
  enumerations = new Map();
  /** @type {Map<string, Structure>} */
  structures = new Map();

  /** @param {string} root The project's folder. */
  constructor(root) {
    const [schema, ...others] = HEADERS.map((file) =>
      fs.readFileSync(path.join(root, file), 'utf8'),
    );
    for (const text of [...others, schema]) {
      for (const [, body, name] of text.matchAll(/^(?:typedef )?enum \{$([^}]*)\} ?(\w*);/gm))
        this.enumerations.set(name, parseConstants(body));
    }
    for (const [, body, name] of schema.matchAll(/^typedef struct \{$([^]*?)^\} (\w+);/gm))
      this.structures.set(name, this.#parseStructure(body));
  }

  /** @param {string} name */
  constant(name) {
    return this.enumerations.get('')?.find((each) => each.name === name)?.value ?? Number(name);
  }

  /** @param {string} type @returns {{ size: number, alignment: number }} */
  measure(type) {
    const size = scalarOf(type)?.size;
    const measures = this.structures.get(type) ?? (size && { size, alignment: size });
    if (!measures) throw new Error(`The schema has the unknown type ${type}`);
    return measures;
  }

  /** @param {string} body @param {number} start */
  #parseFields(body, start) {
    let [end, alignment] = [start, 1];
    const lines = body.split('\n').filter((line) => !/^\s*(\/\/|$)/.test(line));
    /** @type {Field[]} */
    const fields = lines.map((line) => {
      const [, type, name, length, comment = ''] =
        /^ +(\w+) (\w+)(?:\[(\w+)\])?; *(?:\/\/ (.*))?$/.exec(line) ?? [];
      if (type === undefined) throw new Error(`The schema has a line that is no field: ${line}`);
      const measures = this.measure(type);
      const count = length === undefined ? undefined : this.constant(length);
      const offset = alignUp(end, measures.alignment);
      end = offset + measures.size * (count ?? 1);
      alignment = Math.max(alignment, measures.alignment);
      const [first] = comment.split(',');
      const values = first !== '' && this.enumerations.has(first) ? first : undefined;
      return { name, type, count, offset, comment, values };
    });
    return { fields, end, alignment };
  }

  /** A union, if there is one, comes last. @param {string} body @returns {Structure} */
  #parseStructure(body) {
    const [common, union = ''] = body.split(/^ {2}union \{$/m);
    const { fields, end, alignment } = this.#parseFields(common, 0);
    const members = [...union.matchAll(/struct \{$([^}]*)\} (\w+);/gm)];
    const alignments = members.map(([, text]) => this.#parseFields(text, 0).alignment);
    const start = alignUp(end, Math.max(1, ...alignments));
    const laid = members.map(([, text, name]) => ({ name, ...this.#parseFields(text, start) }));
    const widest = Math.max(alignment, ...alignments);
    return {
      size: alignUp(Math.max(end, ...laid.map((member) => member.end)), widest),
      alignment: widest,
      fields,
      variants: new Map(laid.map((member) => [member.name, member.fields])),
    };
  }

  /** @param {string} name */
  structure(name) {
    return /** @type {Structure} */ (this.structures.get(name));
  }

  /** Each kind of event, with the fields that only it has. */
  eventKinds() {
    const { variants } = this.structure('gy_event');
    return (this.enumerations.get('gy_event_type') ?? []).slice(1).map((kind) => {
      const member = kind.name.replace('GY_EVENT_', '').toLowerCase();
      return { ...kind, member, fields: variants.get(member) ?? [] };
    });
  }

  /** The enumerations of which some field holds a value. */
  storedEnumerations() {
    const fields = [...this.structures.values()].flatMap((structure) => [
      ...structure.fields,
      ...[...structure.variants.values()].flat(),
    ]);
    const names = new Set(fields.flatMap(({ values }) => values ?? []));
    names.delete('gy_event_type');
    return [...names].map((name) => ({ name, constants: this.enumerations.get(name) ?? [] }));
  }
}

module.exports = { Schema, camelCase, scalarOf };
