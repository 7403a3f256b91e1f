'use strict';

// The deprecated node:domain. The active domain travels in the async context, so it covers the
// callbacks scheduled within it, and the 'error' events that nothing hears there.

const { AsyncLocalStorage } = require('./async_hooks');
const EventEmitter = require('./events');
const { divertUncaught } = require('./process/uncaught');

/** The entered domains, outermost first. */
const storage = new AsyncLocalStorage();
/** While an error is handled outside every domain, `process.domain` is undefined, and not null. @type {Domain[]} */
const LEFT_ALL = [];
const entered = () => /** @type {Domain[] | undefined} */ (storage.getStore()) ?? [];

/**
 * @param {Domain} domain
 * @param {unknown} error
 * @param {object} facts
 */
function report(domain, error, facts) {
  if (Object(error) === error) {
    Reflect.defineProperty(Object(error), 'domain', {
      value: domain,
      writable: true,
      configurable: true,
    });
    Object.assign(Object(error), facts);
  }
  const outer = entered().filter((other) => other !== domain);
  storage.run(outer.length > 0 ? outer : LEFT_ALL, () => domain.emit('error', error));
}

class Domain extends EventEmitter {
  /** @type {Map<NodeJS.EventEmitter, (error: unknown) => void>} */
  #forwarders = new Map();

  get members() {
    return [...this.#forwarders.keys()];
  }

  enter() {
    storage.enterWith([...entered(), this]);
  }

  exit() {
    const index = entered().lastIndexOf(this);
    if (index >= 0) storage.enterWith(entered().slice(0, index));
  }

  /** @type {(callback: Function, ...args: unknown[]) => unknown} */
  run(callback, ...args) {
    return this.bind(callback).apply(this, args);
  }

  /** @param {Function} callback */
  bind(callback) {
    const domain = this;
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    return function bound(...args) {
      // A throw leaves the domain entered, which is how the error finds it.
      domain.enter();
      const result = callback.apply(this, args);
      domain.exit();
      return result;
    };
  }

  /** @param {Function} callback */
  intercept(callback) {
    const bound = this.bind(callback);
    return (/** @type {unknown} */ error, /** @type {unknown[]} */ ...args) =>
      error instanceof Error
        ? report(this, error, { domainBound: callback, domainThrown: false })
        : bound(...args);
  }

  /** @param {NodeJS.EventEmitter} emitter */
  add(emitter) {
    if (this.#forwarders.has(emitter)) return;
    const forward = (/** @type {unknown} */ error) => {
      if (emitter.listenerCount('error') === 1)
        report(this, error, { domainEmitter: emitter, domainThrown: false });
    };
    this.#forwarders.set(emitter, forward);
    emitter.on('error', forward);
  }

  /** @param {NodeJS.EventEmitter} emitter */
  remove(emitter) {
    const forward = this.#forwarders.get(emitter);
    if (forward) emitter.off('error', forward);
    this.#forwarders.delete(emitter);
  }
}

divertUncaught((error) => {
  const domain = entered().findLast((candidate) => candidate.listenerCount('error') > 0);
  if (domain) report(domain, error, { domainThrown: true });
  return domain !== undefined;
});

const active = {
  get: () => (entered() === LEFT_ALL ? undefined : (entered().at(-1) ?? null)),
  enumerable: true,
  configurable: true,
};
Object.defineProperty(process, 'domain', active);

const create = () => new Domain();
module.exports = Object.defineProperty({ Domain, create, createDomain: create }, 'active', active);
