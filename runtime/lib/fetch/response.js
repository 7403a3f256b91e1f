'use strict';

// Globals: Response

const { isFieldValue } = require('../../bind/http');
const { webInterface } = require('../internal/define');
const { addBodyMembers, addGetters, bodyFor } = require('./body');
const { Headers, copyHeaders, freeze } = require('./headers');

/** @typedef {{ status?: unknown, statusText?: unknown, headers?: import('./headers').HeadersInit }} Init */
/**
 * @typedef {import('./body').Content & {
 *   status: number, statusText: string, type: string, url: string, redirected: boolean,
 * }} State
 */

const BODILESS_STATUSES = [101, 204, 205, 304];
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/** @type {(response: Response) => State} */
let stateOf;

class Response {
  /** @type {State} */
  #state;

  /**
   * @param {unknown} [body]
   * @param {Init | null} [init]
   */
  constructor(body = null, init = undefined) {
    const { status: code = 200, statusText = '', headers: fields } = init ?? {};
    const status = Math.trunc(Number(code));
    if (!(status >= 200 && status <= 599)) {
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    }
    if (!isFieldValue(`${statusText}`)) throw new TypeError('Invalid statusText');
    if (body !== null && BODILESS_STATUSES.includes(status)) {
      throw new TypeError(`Response constructor: Invalid response status code ${status}`);
    }
    const headers = new Headers(fields);
    const content = { headers, body: body === null ? null : bodyFor(body, headers) };
    this.#state = {
      ...content,
      status,
      statusText: `${statusText}`,
      type: 'default',
      url: '',
      redirected: false,
    };
  }

  static error() {
    return makeResponse({ type: 'error', status: 0, headers: freeze(new Headers()) });
  }

  /**
   * @param {unknown} data
   * @param {Init} [init]
   */
  static json(data, init = undefined) {
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    const response = new Response(Buffer.from(text), init);
    const { headers } = response.#state;
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return response;
  }

  /** @param {unknown} url */
  static redirect(url, status = 302) {
    const location = require('./request').parseUrl(url).href;
    if (!REDIRECT_STATUSES.includes(status)) throw new RangeError(`Invalid status code ${status}`);
    return makeResponse({ status, headers: freeze(new Headers({ location })) });
  }

  get ok() {
    return this.#state.status >= 200 && this.#state.status <= 299;
  }

  clone() {
    const state = this.#state;
    return makeResponse({
      ...state,
      headers: copyHeaders(state.headers),
      body: state.body?.clone() ?? null,
    });
  }

  static {
    stateOf = (response) => response.#state;
  }
}

/** @param {Partial<State>} state */
function makeResponse(state) {
  const response = new Response();
  Object.assign(stateOf(response), state);
  return response;
}

addBodyMembers(Response, stateOf);
addGetters(Response, stateOf, [
  'status',
  'statusText',
  'headers',
  'body',
  'bodyUsed',
  'ok',
  'redirected',
  'type',
  'url',
]);
webInterface(Response);

module.exports = { BODILESS_STATUSES, REDIRECT_STATUSES, Response, makeResponse };
