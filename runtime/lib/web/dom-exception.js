'use strict';
// Globals: DOMException, QuotaExceededError

const { webInterface } = require('../internal/define');
const { addConstants } = require('./describe');

/** The values of `code`, from 1. Some have no error name any more. */
const CODES = `INDEX_SIZE:IndexSize DOMSTRING_SIZE HIERARCHY_REQUEST:HierarchyRequest
  WRONG_DOCUMENT:WrongDocument INVALID_CHARACTER:InvalidCharacter NO_DATA_ALLOWED
  NO_MODIFICATION_ALLOWED:NoModificationAllowed NOT_FOUND:NotFound NOT_SUPPORTED:NotSupported
  INUSE_ATTRIBUTE:InUseAttribute INVALID_STATE:InvalidState SYNTAX:Syntax
  INVALID_MODIFICATION:InvalidModification NAMESPACE:Namespace INVALID_ACCESS:InvalidAccess
  VALIDATION TYPE_MISMATCH:TypeMismatch SECURITY:Security NETWORK:Network ABORT:Abort
  URL_MISMATCH:URLMismatch QUOTA_EXCEEDED:QuotaExceeded TIMEOUT:Timeout
  INVALID_NODE_TYPE:InvalidNodeType DATA_CLONE:DataClone`
  .split(/\s+/)
  .map((entry) => entry.split(':'));

// Its fields are accessors, where the type of Error has properties.
const Base = /** @type {new (message?: string, options?: ErrorOptions) => object} */ (Error);

class DOMException extends Base {
  #message;
  #name;

  /**
   * @param {string} [message]
   * @param {string | { name?: string, cause?: unknown }} [options]
   */
  constructor(message = '', options = 'Error') {
    const isObject = typeof options === 'object' && options !== null;
    super(undefined, isObject ? options : undefined);
    this.#message = `${message}`;
    this.#name = `${isObject ? (options.name ?? 'Error') : options}`;
    Error.captureStackTrace(this, new.target);
    // The heading is made without calling accessors, so it lacks both of these.
    const stack = Reflect.get(this, 'stack');
    const heading = this.#message ? `${this.#name}: ${this.#message}` : this.#name;
    if (typeof stack === 'string')
      Reflect.set(
        this,
        'stack',
        stack.replace(/.*/, () => heading),
      );
  }

  get name() {
    return #name in this ? this.#name : 'Error';
  }
  get message() {
    return #message in this ? this.#message : '';
  }
  get code() {
    return CODES.findIndex(([, stem]) => `${stem}Error` === this.name) + 1;
  }
}
webInterface(DOMException);
addConstants(
  DOMException,
  Object.fromEntries(CODES.map(([constant], index) => [`${constant}_ERR`, index + 1])),
);

class QuotaExceededError extends DOMException {
  #quota;
  #requested;

  /**
   * @param {string} [message]
   * @param {{ quota?: number, requested?: number }} [options]
   */
  constructor(message, options) {
    super(message, 'QuotaExceededError');
    this.#quota = options?.quota ?? null;
    this.#requested = options?.requested ?? null;
  }
  get quota() {
    return this.#quota;
  }
  get requested() {
    return this.#requested;
  }
}
webInterface(QuotaExceededError);

module.exports = { DOMException, QuotaExceededError };
