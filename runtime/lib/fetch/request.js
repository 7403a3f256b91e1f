'use strict';

// Globals: Request

const { isToken } = require('../../bind/http');
const { webInterface } = require('../internal/define');
const { Body, addBodyMembers, addGetters, bodyFor } = require('./body');
const { Headers } = require('./headers');

/** @typedef {Record<string, unknown> & { signal?: AbortSignal | null }} Init */
/**
 * @typedef {import('./body').Content & Record<keyof DEFAULTS, unknown> & {
 *   url: string, method: string, abortSignal: AbortSignal | null,
 *   dispatcher?: import('./dispatcher').Dispatcher,
 * }} State
 */

const DEFAULTS = {
  destination: '',
  referrer: 'about:client',
  referrerPolicy: '',
  mode: 'cors',
  credentials: 'same-origin',
  cache: 'default',
  redirect: 'follow',
  integrity: '',
  keepalive: false,
  isReloadNavigation: false,
  isHistoryNavigation: false,
  duplex: 'half',
};

const REFERRER_POLICIES = [
  '',
  'no-referrer',
  'no-referrer-when-downgrade',
  'same-origin',
  'origin',
  'strict-origin',
  'origin-when-cross-origin',
  'strict-origin-when-cross-origin',
  'unsafe-url',
];

/** @type {Record<string, string[] | null>} The options that are kept, with the values they allow. */
const CHOICES = {
  referrerPolicy: REFERRER_POLICIES,
  priority: ['high', 'low', 'auto'],
  integrity: null,
  mode: ['same-origin', 'no-cors', 'cors'],
  credentials: ['omit', 'same-origin', 'include'],
  cache: ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'],
  redirect: ['follow', 'manual', 'error'],
  duplex: ['half'],
};

/** @type {(request: Request) => State} */
let stateOf;

/** @param {unknown} input */
function parseUrl(input) {
  try {
    return new URL(`${input}`);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${input}`, { cause });
  }
}

/** @param {unknown} input */
function requestUrl(input) {
  const url = parseUrl(input);
  if (!url.username && !url.password) return url.href;
  throw new TypeError(
    `Request cannot be constructed from a URL that includes credentials: ${input}`,
  );
}

/** @param {string} method */
function parseMethod(method) {
  if (!isToken(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(CONNECT|TRACE|TRACK)$/i.test(method))
    throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return /^(DELETE|GET|HEAD|OPTIONS|POST|PUT)$/i.test(method) ? method.toUpperCase() : method;
}

/** @param {string} text */
function parseReferrer(text) {
  try {
    return text && new URL(text).href;
  } catch (cause) {
    throw new TypeError(`Referrer "${text}" is not a valid URL.`, { cause });
  }
}

/** @param {State} state */
function checkMode({ mode, cache, method }) {
  if (cache === 'only-if-cached' && mode !== 'same-origin')
    throw new TypeError("'only-if-cached' can be set only with 'same-origin' mode");
  if (mode === 'no-cors' && !/^(GET|HEAD|POST)$/.test(method))
    throw new TypeError(`'${method} is unsupported in no-cors mode.`);
}

/**
 * @param {State} state
 * @param {Init} init
 */
function applyOptions(state, init) {
  if (init.window != null) throw new TypeError("'window' option 'client' must be null");
  // A request that is altered no longer comes from where the original did.
  if (Object.keys(init).length > 0)
    Object.assign(state, { referrer: DEFAULTS.referrer, referrerPolicy: '' });
  if (init.referrer !== undefined) state.referrer = parseReferrer(`${init.referrer}`);
  for (const [name, choices] of Object.entries(CHOICES)) {
    if (init[name] === undefined) continue;
    if (choices && !choices.includes(`${init[name]}`)) {
      throw new TypeError(
        `Request constructor: ${init[name]} is not an accepted type. Expected one of ${choices.join(', ')}.`,
      );
    }
    Reflect.set(state, name, `${init[name]}`);
  }
  const { keepalive, method, signal, headers, dispatcher } = init;
  if (keepalive !== undefined) state.keepalive = Boolean(keepalive);
  if (method !== undefined) state.method = parseMethod(`${method}`);
  if (signal && typeof signal.addEventListener !== 'function') {
    throw new TypeError('Request constructor: signal is not an AbortSignal.');
  }
  if (signal !== undefined) state.abortSignal = signal;
  checkMode(state);
  if (dispatcher) state.dispatcher = /** @type {State['dispatcher']} */ (dispatcher);
  state.headers = new Headers(
    /** @type {Headers} */ (headers === undefined ? state.headers : headers),
  );
}

/**
 * @param {State} state Its body, if it has one, is still another request's.
 * @param {Init} init
 */
function applyBody(state, { body = null, duplex }) {
  if ((body !== null || state.body) && (state.method === 'GET' || state.method === 'HEAD')) {
    throw new TypeError('Request with GET/HEAD method cannot have body.');
  }
  if (body !== null) {
    state.body = bodyFor(body, state.headers);
    if (state.body.length === undefined && state.keepalive) throw new TypeError('keepalive');
    if (state.body.length === undefined && duplex === undefined) {
      throw new TypeError('RequestInit: duplex option is required when sending a body.');
    }
  } else if (state.body?.unusable) {
    throw new TypeError(
      'Cannot construct a Request with a Request object that has already been used.',
    );
  } else if (state.body) {
    state.body = new Body(state.body.take(), state.body.isText);
  }
}

class Request {
  /** @type {State} */
  #state;

  /**
   * @param {unknown} input
   * @param {Init | null} [init]
   */
  constructor(input, init = undefined) {
    this.#state =
      typeof input === 'object' && input !== null && #state in input
        ? { ...input.#state }
        : {
            ...DEFAULTS,
            url: requestUrl(input),
            method: 'GET',
            headers: new Headers(),
            body: null,
            abortSignal: null,
          };
    applyOptions(this.#state, init ?? {});
    applyBody(this.#state, init ?? {});
  }

  get signal() {
    return (this.#state.abortSignal ??= new AbortController().signal);
  }

  clone() {
    const state = this.#state;
    const copy = new Request(state.url);
    copy.#state = {
      ...state,
      headers: new Headers(state.headers),
      body: state.body?.clone() ?? null,
    };
    return copy;
  }

  static {
    stateOf = (request) => request.#state;
  }
}

addBodyMembers(Request, stateOf);
addGetters(Request, stateOf, ['method', 'url', 'headers', ...Object.keys(DEFAULTS), 'signal']);
webInterface(Request);

module.exports = { REFERRER_POLICIES, Request, parseUrl, stateOf };
