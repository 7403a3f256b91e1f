'use strict';

// The deprecated node:domain. The active domain travels in the async context, so it covers the
// callbacks scheduled within it. An emitter that is made there, or added, emits within it.

const { AsyncLocalStorage } = require('./async_hooks/storage');
const EventEmitter = require('./events');
const { divertUncaught } = require('./process/uncaught');

/** The entered domains, outermost first. */
const storage = new AsyncLocalStorage();
/** While an error is handled outside every domain, `process.domain` is undefined, and not null. @type {Domain[]} */
const LEFT_ALL = [];
const entered = () => /** @type {Domain[] | undefined} */ (storage.getStore()) ?? [];

/** @typedef {object & { domain?: Domain | null }} Member */

/** @param {Member} member */
const domainOf = (member) => member.domain ?? null;
/** @param {Member} member @param {Domain | null} value */
const setDomain = (member, value) =>
  Reflect.defineProperty(member, 'domain', {
    value,
    writable: true,
    configurable: true,
    enumerable: false,
  });

/**
 * @param {Domain} domain
 * @param {unknown} error
 * @param {object} facts
 */
function report(domain, error, facts) {
  if (Object(error) === error) {
    setDomain(Object(error), domain);
    Object.assign(Object(error), facts);
  }
  const outer = entered().filter((other) => other !== domain);
  storage.run(outer.length > 0 ? outer : LEFT_ALL, () => domain.emit('error', error));
}

class Domain extends EventEmitter {
  /** @type {object[]} Those that were added. */
  members = [];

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

  /** @param {Member} member */
  add(member) {
    for (let outer = /** @type {Domain | null} */ (this); outer; outer = domainOf(outer))
      if (outer === member) return;
    if (member.domain === this) return;
    member.domain?.remove(member);
    setDomain(member, this);
    this.members.push(member);
  }

  /** @param {Member} member */
  remove(member) {
    setDomain(member, null);
    if (this.members.includes(member)) this.members.splice(this.members.indexOf(member), 1);
  }
}

const init = Reflect.get(EventEmitter, 'init');
const { emit } = EventEmitter.prototype;

/** @type {(this: NodeJS.EventEmitter, options: unknown) => void} */
function join(options) {
  setDomain(this, this instanceof Domain ? null : (entered().at(-1) ?? null));
  init.call(this, options);
}
Reflect.set(EventEmitter, 'init', join);

/** @type {(this: NodeJS.EventEmitter, ...args: any[]) => any} */
EventEmitter.prototype.emit = function (...args) {
  const domain = domainOf(this);
  const [name, error = new Error('Unhandled error.')] = args;
  const isError = name === 'error';
  if (!(domain instanceof Domain) || (isError && this.listenerCount(name) > 0))
    return Reflect.apply(emit, this, args);
  if (!isError) return domain.bind(emit).apply(this, args);
  report(domain, error, { domainEmitter: this, domainThrown: false });
  return false;
};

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
