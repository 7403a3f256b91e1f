'use strict';

const { AsyncResource } = require('../async_hooks/storage');
const validate = require('../internal/validate');

/**
 * The class of emitters whose listeners run in the async context in which the emitter was made.
 * @param {typeof import('node:events')} EventEmitter
 * @returns {Function}
 */
const asyncResourceSubclass = (EventEmitter) =>
  class EventEmitterAsyncResource extends EventEmitter {
    #resource;

    /**
     * @param {string | (import('node:async_hooks').AsyncResourceOptions &
     *   { name?: string, captureRejections?: boolean })} [given]
     */
    constructor(given) {
      const options = typeof given === 'string' ? { name: given } : (given ?? {});
      if (new.target === EventEmitterAsyncResource)
        validate.checkString(options.name, 'options.name');
      super(options);
      const resource = new AsyncResource(options.name ?? new.target.name, options);
      this.#resource = Object.assign(resource, { eventEmitter: this });
    }

    /**
     * @override
     * @param {string | symbol} name
     * @param {unknown[]} args
     * @returns {boolean}
     */
    emit(name, ...args) {
      return this.#resource.runInAsyncScope(() => super.emit(name, ...args));
    }

    emitDestroy() {
      this.#resource.emitDestroy();
    }

    get asyncId() {
      return this.#resource.asyncId();
    }

    get triggerAsyncId() {
      return this.#resource.triggerAsyncId();
    }

    get asyncResource() {
      return this.#resource;
    }
  };

module.exports = { asyncResourceSubclass };
