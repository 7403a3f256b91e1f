'use strict';

// Makes a copy of this executable that has one more segment, for the archive.

const fs = require('../fs');

const [PT_LOAD, PT_DYNAMIC, PT_NOTE, PF_R] = [1, 2, 4, 4];
const [DT_NEEDED, DT_STRTAB] = [1, 5];
/** The largest page of any supported processor. */
const ALIGNMENT = 65536;

// Offsets in a 64-bit ELF file's header, and in each of its program headers.
const FILE = { segments: 32, sections: 40, segmentSize: 54, segmentCount: 56, sectionCount: 60 };
const SEGMENT = { flags: 4, offset: 8, address: 16, fileSize: 32, memorySize: 40 };

/** @param {number} size */
const aligned = (size) => Math.ceil(size / ALIGNMENT) * ALIGNMENT;

/** @type {(bytes: Buffer, offset: number) => number} */
const wordAt = (bytes, offset) => Number(bytes.readBigUInt64LE(offset));

/** @param {Buffer} image @returns {Buffer[]} Views of it. */
function segmentsOf(image) {
  const [start, size] = [wordAt(image, FILE.segments), image.readUInt16LE(FILE.segmentSize)];
  return Array.from({ length: image.readUInt16LE(FILE.segmentCount) }, (_, i) =>
    image.subarray(start + i * size, start + (i + 1) * size),
  );
}

/** The libraries that this executable is linked with. An older glibc is in more parts. */
function linkedLibraries() {
  /** @type {Buffer} */
  const image = fs.readFileSync(process.execPath);
  const [dynamic] = segmentsOf(image).filter((each) => each.readUInt32LE() === PT_DYNAMIC);
  const entries = Array.from({ length: wordAt(dynamic, SEGMENT.fileSize) / 16 }, (_, i) =>
    [0, 8].map((field) => wordAt(image, wordAt(dynamic, SEGMENT.offset) + 16 * i + field)),
  );
  /** @param {number} tag */
  const valuesOf = (tag) => entries.filter(([each]) => each === tag).map(([, value]) => value);
  // The first segment, which holds the names, is loaded at its offset in the file.
  const [names] = valuesOf(DT_STRTAB);
  return valuesOf(DT_NEEDED)
    .map((at) => image.toString('latin1', names + at, image.indexOf(0, names + at)))
    .filter((name) => name.startsWith('lib'))
    .sort();
}

/**
 * The bytes that go before the archive. Symbols and debugging data are left out.
 * @param {number} archiveSize
 */
function runtimeImage(archiveSize) {
  /** @type {Buffer} */
  const original = fs.readFileSync(process.execPath);
  const loads = segmentsOf(original).filter((segment) => segment.readUInt32LE() === PT_LOAD);
  /** @type {(start: number, size: number) => number} */
  const endOf = (start, size) =>
    Math.max(...loads.map((load) => wordAt(load, start) + wordAt(load, size)));
  const fileEnd = endOf(SEGMENT.offset, SEGMENT.fileSize);
  const image = Buffer.alloc(aligned(fileEnd));
  original.copy(image, 0, 0, fileEnd);
  image.writeBigUInt64LE(0n, FILE.sections);
  image.writeUInt32LE(0, FILE.sectionCount);

  // The table of segments cannot grow, so a note's entry is reused. Those follow the loads, which
  // must be in the order of their addresses.
  const segment = segmentsOf(image).find((each) => each.readUInt32LE() === PT_NOTE);
  if (!segment) throw new Error(`${process.execPath} has no note segment to reuse`);
  const address = aligned(endOf(SEGMENT.address, SEGMENT.memorySize));
  segment.writeUInt32LE(PT_LOAD);
  segment.writeUInt32LE(PF_R, SEGMENT.flags);
  const alignment = wordAt(loads[0], SEGMENT.memorySize + 8);
  [image.length, address, address, archiveSize, archiveSize, alignment].forEach((word, i) =>
    segment.writeBigUInt64LE(BigInt(word), SEGMENT.offset + 8 * i),
  );
  return image;
}

/**
 * A failure leaves any earlier file in place, and one that is running can be replaced.
 * @param {string} output
 * @param {Uint8Array[]} archive
 * @returns {number} The executable's size.
 */
function writeExecutable(output, archive) {
  const size = archive.reduce((sum, part) => sum + part.length, 0);
  const image = runtimeImage(size);
  const draft = `${output}.${process.pid}.tmp`;
  const fd = fs.openSync(draft, 'wx', 0o777);
  try {
    for (const part of [image, ...archive]) fs.writeFileSync(fd, part);
    fs.renameSync(draft, output);
  } finally {
    fs.closeSync(fd);
    fs.rmSync(draft, { force: true });
  }
  return image.length + size;
}

module.exports = { linkedLibraries, writeExecutable };
