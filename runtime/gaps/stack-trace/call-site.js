'use strict';

// What Error.prepareStackTrace receives. The engine records only each frame's name and place.

const FRAME = /^ {4}at (?:(.*?) \((.*)\)|(.*))$/;

class CallSite {
  #text;
  #name;
  #place;

  /** @param {string} line */
  constructor(line) {
    const [, name, place, bare] = FRAME.exec(line) ?? [];
    this.#text = line.slice('    at '.length);
    this.#name = name ?? null;
    this.#place = /^(.*):(-?\d+):(-?\d+)$/.exec(place ?? bare);
  }

  getFileName() {
    return this.isEval() ? undefined : (this.#place?.[1] ?? null);
  }

  getScriptNameOrSourceURL() {
    return this.getFileName();
  }

  getLineNumber() {
    return this.#place && Number(this.#place[2]);
  }

  getColumnNumber() {
    return this.#place && Number(this.#place[3]);
  }

  getFunctionName() {
    return this.#name;
  }

  isEval() {
    return this.#place?.[1] === '<input>';
  }

  toString() {
    return this.#text;
  }
}

// V8's answers for a plain function call, which is all that a frame is known to be.
const UNKNOWN = {
  getEnclosingColumnNumber: null,
  getEnclosingLineNumber: null,
  getEvalOrigin: undefined,
  getFunction: undefined,
  getMethodName: null,
  getPosition: 0,
  getPromiseIndex: null,
  getScriptHash: '',
  getThis: undefined,
  getTypeName: null,
  isAsync: false,
  isConstructor: false,
  isNative: false,
  isPromiseAll: false,
  isToplevel: true,
};
for (const [name, answer] of Object.entries(UNKNOWN)) {
  Object.defineProperty(CallSite.prototype, name, {
    value: () => answer,
    writable: true,
    configurable: true,
  });
}

let isPreparing = false;

/**
 * @param {Error} error
 * @param {string} frames Each follows a line break.
 * @param {(error: Error, sites: CallSite[]) => unknown} prepareStackTrace
 */
function prepare(error, frames, prepareStackTrace) {
  if (isPreparing) return Error.prototype.toString.call(error) + frames;
  isPreparing = true;
  try {
    const sites = frames
      .split('\n')
      .slice(1)
      .map((line) => new CallSite(line));
    return prepareStackTrace.call(Error, error, sites);
  } finally {
    isPreparing = false;
  }
}

module.exports = { prepare };
