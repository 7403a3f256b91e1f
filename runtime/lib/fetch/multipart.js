'use strict';

// Forms to and from multipart/form-data (RFC 7578).

const { FormData } = require('./form-data');

/** @param {string} text */
const withCrlf = (text) => text.replace(/\r\n?|\n/g, '\r\n');

/** @param {string} text */
const quote = (text) => `"${text.replace(/[\r\n"]/g, encodeURIComponent)}"`;

/** @param {FormData} form */
function encodeForm(form) {
  // Whoever could guess the boundary could add fields from inside a value.
  const boundary = `----formdata-${crypto.randomUUID()}`;
  const parts = [...form].flatMap(([name, value]) => {
    const start = `--${boundary}\r\nContent-Disposition: form-data; name=${quote(withCrlf(name))}`;
    if (typeof value === 'string') return [`${start}\r\n\r\n${withCrlf(value)}\r\n`];
    const type = value.type || 'application/octet-stream';
    return [
      `${start}; filename=${quote(value.name)}\r\nContent-Type: ${type}\r\n\r\n`,
      value,
      '\r\n',
    ];
  });
  return {
    blob: new Blob([...parts, `--${boundary}--\r\n`]),
    type: `multipart/form-data; boundary=${boundary}`,
  };
}

/**
 * @param {string} field
 * @param {string} name
 */
function parameter(field, name) {
  for (const [, key, quoted, bare] of field.matchAll(/;\s*([\w*-]+)=(?:"([^"]*)"|([^;\s]*))/g)) {
    if (key.toLowerCase() === name) return quoted ?? bare;
  }
  return undefined;
}

const malformed = () => new TypeError('Failed to parse body as FormData.');

/**
 * @param {FormData} form
 * @param {Buffer} part
 */
function addPart(form, part) {
  const split = part.indexOf('\r\n\r\n');
  if (split < 0) throw malformed();
  const head = part.toString('utf8', 0, split);
  const disposition = /^content-disposition:[ \t]*form-data(.*)$/im.exec(head)?.[1] ?? '';
  const [name, filename] = ['name', 'filename'].map((key) =>
    parameter(disposition, key)?.replace(/%(0A|0D|22)/gi, decodeURIComponent),
  );
  const content = part.subarray(split + 4);
  if (name === undefined) throw malformed();
  const type = /^content-type:(.*)$/im.exec(head)?.[1].trim() ?? 'text/plain';
  form.append(
    name,
    filename === undefined
      ? content.toString()
      : new File([/** @type {Buffer<ArrayBuffer>} */ (content)], filename, { type }),
  );
}

/**
 * @param {Buffer} bytes
 * @param {string} type The value of Content-Type.
 */
function decodeForm(bytes, type) {
  const form = new FormData();
  if (/^application\/x-www-form-urlencoded\s*(;|$)/i.test(type)) {
    for (const [name, value] of new URLSearchParams(bytes.toString())) form.append(name, value);
    return form;
  }
  if (!/^multipart\/form-data\s*(;|$)/i.test(type)) {
    throw new TypeError(
      'Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".',
    );
  }
  const boundary = parameter(type, 'boundary');
  const delimiter = Buffer.from(`\r\n--${boundary}`, 'latin1');
  const first = boundary ? bytes.indexOf(delimiter.subarray(2)) : -1;
  if (first < 0) throw malformed();
  for (
    let start = first + delimiter.length - 2;
    bytes.toString('latin1', start, start + 2) !== '--';
  ) {
    const end = bytes.indexOf(delimiter, start);
    if (end < 0) throw malformed();
    addPart(form, bytes.subarray(start, end));
    start = end + delimiter.length;
  }
  return form;
}

module.exports = { decodeForm, encodeForm };
