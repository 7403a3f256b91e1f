'use strict';

// Reads the records of a DNS answer (RFC 1035). Whatever is malformed throws a RangeError.

const ip = require('../../bind/ip');

const HEADER_BYTES = 12;
const MAX_NAME_BYTES = 255;
const POINTER = 0xc0;

class Reader {
  /**
   * @param {Buffer} message
   * @param {number} offset
   * @param {number} end
   */
  constructor(message, offset, end) {
    this.message = message;
    this.offset = offset;
    this.end = end;
  }

  bytes(count = this.end - this.offset) {
    if (count > this.end - this.offset) throw new RangeError('the record is cut short');
    return this.message.subarray(this.offset, (this.offset += count));
  }

  /** @param {1 | 2 | 4} size */
  integer(size) {
    return this.bytes(size).readUIntBE(0, size);
  }

  text() {
    return this.bytes(this.integer(1)).toString('latin1');
  }

  /** A pointer may lead only to an earlier place, which rules out a cycle. */
  name() {
    const labels = [];
    let size = 0;
    let start = this.offset;
    /** @type {Reader} */
    let reader = this;
    for (let length; (length = reader.integer(1)) > 0;) {
      if (++size > MAX_NAME_BYTES) throw new RangeError('the name is too long');
      if (length >= POINTER) {
        const target = ((length - POINTER) << 8) | reader.integer(1);
        if (target >= start) throw new RangeError('the name points forward');
        reader = new Reader(this.message, (start = target), this.message.length);
      } else {
        size += length;
        labels.push(reader.bytes(length).toString('latin1').replace(/[.\\]/g, '\\$&'));
      }
    }
    return labels.join('.');
  }

  texts() {
    const list = [];
    while (this.offset < this.end) list.push(this.text());
    return list;
  }
}

/** @type {Record<string, [number: number, read?: (data: Reader, ttl: number) => Record<string, unknown>]>} */
const TYPES = {
  A: [1, (data, ttl) => ({ address: ip.format(data.bytes(4)), ttl })],
  AAAA: [28, (data, ttl) => ({ address: ip.format(data.bytes(16)), ttl })],
  CNAME: [5, (data) => ({ value: data.name() })],
  MX: [15, (data) => ({ priority: data.integer(2), exchange: data.name() })],
  NS: [2, (data) => ({ value: data.name() })],
  TXT: [16, (data) => ({ entries: data.texts() })],
  SRV: [
    33,
    (data) => ({
      priority: data.integer(2),
      weight: data.integer(2),
      port: data.integer(2),
      name: data.name(),
    }),
  ],
  NAPTR: [
    35,
    (data) => ({
      order: data.integer(2),
      preference: data.integer(2),
      flags: data.text(),
      service: data.text(),
      regexp: data.text(),
      replacement: data.name(),
    }),
  ],
  PTR: [12, (data) => ({ value: data.name() })],
  SOA: [
    6,
    (data) => ({
      nsname: data.name(),
      hostmaster: data.name(),
      serial: data.integer(4),
      refresh: data.integer(4),
      retry: data.integer(4),
      expire: data.integer(4),
      minttl: data.integer(4),
    }),
  ],
  TLSA: [
    52,
    (data) => ({
      certUsage: data.integer(1),
      selector: data.integer(1),
      match: data.integer(1),
      data: Uint8Array.from(data.bytes()).buffer,
    }),
  ],
  CAA: [
    257,
    (data) => ({ critical: data.integer(1), [data.text()]: data.bytes().toString('latin1') }),
  ],
  ANY: [255],
};

/**
 * @param {Buffer} message
 * @returns {{ type: string, fields: Record<string, unknown> }[]} Those of the types that are known.
 */
function readRecords(message) {
  const reader = new Reader(message, 0, message.length);
  const header = reader.bytes(HEADER_BYTES);
  for (let questions = header.readUInt16BE(4); questions > 0; questions--) {
    reader.name();
    reader.bytes(4);
  }
  const records = [];
  for (let answers = header.readUInt16BE(6); answers > 0; answers--) {
    reader.name();
    const [number, , ttl, size] = /** @type {const} */ ([2, 2, 4, 2]).map((bytes) =>
      reader.integer(bytes),
    );
    const data = new Reader(message, reader.offset, reader.offset + size);
    reader.bytes(size);
    const type = Object.keys(TYPES).find((name) => TYPES[name][0] === number);
    const fields = type && TYPES[type][1]?.(data, ttl);
    if (type && fields) records.push({ type, fields });
  }
  return records;
}

module.exports = { TYPES, readRecords };
