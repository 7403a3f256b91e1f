'use strict';

// The two generations of the handler through which a dispatcher of undici's reports a response.

/** @typedef {Record<string, string | string[]>} Fields */
/**
 * @typedef {object} Controller
 * @property {(reason?: unknown) => void} abort
 * @property {() => void} pause
 * @property {() => void} resume
 * @property {boolean} [paused]
 * @property {Buffer[] | null} [rawHeaders]
 * @property {Buffer[] | null} [rawTrailers]
 */
/**
 * @typedef {object} Handler
 * @property {(controller: Controller, context?: unknown) => void} onRequestStart
 * @property {(chunk: unknown) => void} [onBodySent]
 * @property {() => void} [onRequestSent]
 * @property {() => void} [onResponseStarted]
 * @property {(controller: Controller, status: number, headers: Fields, socket: any) => void} [onRequestUpgrade]
 * @property {(controller: Controller, status: number, headers: Fields, statusText?: string) => void} [onResponseStart]
 * @property {(controller: Controller, chunk: Buffer) => void} [onResponseData]
 * @property {(controller: Controller, trailers: Fields) => void} [onResponseEnd]
 * @property {(controller: Controller, error: any) => void} [onResponseError]
 */

/** @param {string | Buffer} item */
const toText = (item) => (typeof item === 'string' ? item : item.toString('latin1'));

/** @param {(string | Buffer)[] | null} raw Names and values in turn. */
function parseFields(raw) {
  /** @type {Map<string, string | string[]>} */
  const fields = new Map();
  for (let i = 0; raw && i < raw.length; i += 2) {
    const name = toText(raw[i]).toLowerCase();
    const given = raw[i + 1];
    const value = Array.isArray(given) ? given.map(toText) : toText(given);
    const earlier = fields.get(name);
    fields.set(name, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(fields);
}

/**
 * Lets a dispatcher from before undici 7 drive a handler.
 * @param {Handler} handler
 */
function withOlderMethods(handler) {
  /** @type {Controller} */
  const controller = {
    paused: false,
    abort() {},
    pause: () => void (controller.paused = true),
    resume: () => void (controller.paused = false),
  };
  return Object.assign(handler, {
    /** @param {Controller['abort']} abort */
    onConnect(abort) {
      controller.abort = abort;
      handler.onRequestStart(controller);
    },
    /** @type {(status: number, raw: Buffer[], resume: () => void, text: string) => boolean} */
    onHeaders(status, raw, resume, text) {
      controller.resume = () => {
        if (!controller.paused) return;
        controller.paused = false;
        resume();
      };
      handler.onResponseStart?.(controller, status, parseFields(raw), text);
      return !controller.paused;
    },
    /** @type {(status: number, raw: Buffer[], socket: unknown) => void} */
    onUpgrade: (status, raw, socket) =>
      handler.onRequestUpgrade?.(controller, status, parseFields(raw), socket),
    /** @param {Buffer} chunk */
    onData(chunk) {
      handler.onResponseData?.(controller, chunk);
      return !controller.paused;
    },
    /** @type {(raw: Buffer[] | null) => void} */
    onComplete: (raw) => handler.onResponseEnd?.(controller, parseFields(raw)),
    /** @type {(error: unknown) => void} */
    onError: (error) => handler.onResponseError?.(controller, error),
  });
}

/**
 * @param {any} older A handler from before undici 7.
 * @returns {Handler}
 */
const fromOlder = (older) => ({
  onRequestStart: (controller) =>
    older.onConnect?.((/** @type {unknown} */ reason) => controller.abort(reason)),
  onBodySent: (chunk) => older.onBodySent?.(chunk),
  onRequestSent: () => older.onRequestSent?.(),
  onResponseStarted: () => older.onResponseStarted?.(),
  onRequestUpgrade: ({ rawHeaders }, status, _, socket) =>
    older.onUpgrade?.(status, rawHeaders, socket),
  onResponseStart(controller, status, _, text) {
    if (older.onHeaders?.(status, controller.rawHeaders, () => controller.resume(), text) === false)
      controller.pause();
  },
  onResponseData(controller, chunk) {
    if (older.onData?.(chunk) === false) controller.pause();
  },
  onResponseEnd: ({ rawTrailers }) => older.onComplete?.(rawTrailers),
  onResponseError: (_, error) => older.onError?.(error),
});

module.exports = { fromOlder, parseFields, withOlderMethods };
