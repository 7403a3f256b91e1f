'use strict';
// Construction, failure and destruction: the state that both sides of a stream share.

const { abortError } = require('../internal/errors');
const { calledTwice, combineErrors } = require('./errors');

/** @import { Callback, OwnStream } from './state' */

class Lifecycle {
  /** @type {OwnStream} */
  #stream;
  /** False while `_construct` runs, which holds back reads, writes and `_destroy`. */
  constructed = true;
  destroyed = false;
  /** @type {Error | null} The first failure. */
  errored = null;
  errorEmitted = false;
  /** `_destroy` has called back. */
  closed = false;
  closeEmitted = false;
  /** @type {Callback | null} A destruction that waits for `_construct`. */
  heldDestroy = null;

  /**
   * @param {OwnStream} stream
   * @param {import('node:stream').DuplexOptions | undefined} options
   */
  constructor(stream, options) {
    this.#stream = stream;
    this.emitClose = options?.emitClose !== false;
    this.autoDestroy = options?.autoDestroy !== false;
  }

  /**
   * The last step of every stream constructor.
   * @param {import('node:stream').DuplexOptions | undefined} options
   */
  begin(options) {
    const stream = this.#stream;
    if (options) {
      if (typeof options.destroy === 'function') stream._destroy = options.destroy;
      if (typeof options.construct === 'function') stream._construct = options.construct;
      if (options.signal) require('./abort').addAbortSignal(options.signal, stream);
    }
    if (typeof stream._construct === 'function' && this.constructed) {
      this.constructed = false;
      process.nextTick(() => this.construct());
    }
  }

  construct() {
    let answered = false;
    /** @type {Callback} */
    const proceed = (error) => {
      if (answered) return this.fail(error ?? calledTwice());
      answered = true;
      this.constructed = true;
      if (this.heldDestroy) return this.heldDestroy(error);
      if (error) return this.fail(error, true);
      this.#stream._readableState?.afterConstruct();
      this.#stream._writableState?.afterConstruct();
    };
    try {
      this.#stream._construct?.((error) => process.nextTick(proceed, error));
    } catch (error) {
      process.nextTick(proceed, error);
    }
  }

  /**
   * Reports a failure, by destroying the stream unless `autoDestroy` is off.
   * @param {Error} error
   * @param {boolean} [later] The caller's caller is the program, which cannot be listening yet.
   */
  fail(error, later) {
    if (this.destroyed) return;
    if (this.autoDestroy) {
      this.#stream.destroy(error);
    } else if (error) {
      this.errored ||= error;
      if (later) process.nextTick(() => this.emitError(error));
      else this.emitError(error);
    }
  }

  /** @param {Error} error */
  emitError(error) {
    if (this.errorEmitted) return;
    this.errorEmitted = true;
    this.#stream.emit('error', error);
  }

  /**
   * @param {Error | null | undefined} error
   * @param {Callback} [callback]
   */
  destroy(error, callback) {
    if (this.destroyed) {
      if (typeof callback === 'function') callback();
      return;
    }
    if (error) this.errored ||= error;
    this.destroyed = true;
    if (this.constructed) this.release(error, callback);
    else this.heldDestroy = (failure) => this.release(combineErrors(error, failure), callback);
  }

  /**
   * Runs `_destroy`, then announces the outcome on a tick.
   * @param {Error | null | undefined} reason
   * @param {Callback} [callback]
   */
  release(reason, callback) {
    let answered = false;
    /** @type {Callback} */
    const released = (error) => {
      if (answered) return;
      answered = true;
      if (error) this.errored ||= error;
      this.closed = true;
      if (typeof callback === 'function') callback(error);
      process.nextTick(() => {
        if (error) this.emitError(error);
        this.closeEmitted = true;
        if (this.emitClose) this.#stream.emit('close');
      });
    };
    try {
      this.#stream._destroy(reason || null, released);
    } catch (error) {
      released(/** @type {Error} */ (error));
    }
  }

  undestroy() {
    this.constructed = true;
    this.destroyed = this.errorEmitted = this.closed = this.closeEmitted = false;
    this.errored = this.heldDestroy = null;
  }
}

/** What both sides are built on. Packages look for the lifecycle's fields on either side. */
class Side {
  /** @param {Lifecycle} life */
  constructor(life) {
    this.life = life;
  }
}

for (const field of [
  'autoDestroy',
  'closed',
  'closeEmitted',
  'constructed',
  'destroyed',
  'emitClose',
  'errored',
  'errorEmitted',
]) {
  Object.defineProperty(Side.prototype, field, {
    configurable: true,
    get() {
      return this.life[field];
    },
    set(value) {
      this.life[field] = value;
    },
  });
}

/**
 * Absent on a prototype, and until an old-style subclass has called its parent's constructor.
 * @param {OwnStream} stream
 */
function lifeOf(stream) {
  return (stream._readableState ?? stream._writableState)?.life;
}

/** @type {ThisType<OwnStream> & Record<string | symbol, unknown>} */
const lifecycleMembers = {
  /**
   * @param {Error} [error]
   * @param {Callback} [callback]
   */
  destroy(error, callback) {
    this._writableState?.beforeDestroy();
    lifeOf(this)?.destroy(error, callback);
    return this;
  },

  /**
   * @param {Error | null} error
   * @param {Callback} callback
   */
  _destroy(error, callback) {
    callback(error);
  },

  _undestroy() {
    lifeOf(this)?.undestroy();
    this._readableState?.undestroy();
    this._writableState?.undestroy();
  },

  get destroyed() {
    return (this._readableState ?? this._writableState)?.life.destroyed ?? false;
  },

  // Packages older than destroy() keep this flag themselves.
  set destroyed(value) {
    const life = lifeOf(this);
    if (life) life.destroyed = value;
  },

  get closed() {
    return lifeOf(this)?.closed ?? false;
  },

  get errored() {
    return lifeOf(this)?.errored ?? null;
  },

  /** @param {Error} error */
  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },

  async [Symbol.asyncDispose]() {
    const complete = this._readableState?.endEmitted ?? this._writableState?.finished;
    const reason = this.destroyed || complete ? undefined : abortError();
    if (!this.destroyed) this.destroy(reason);
    await new Promise((resolve) => require('./finished').finished(this, resolve));
  },
};

module.exports = { Lifecycle, Side, lifecycleMembers };
