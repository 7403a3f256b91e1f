'use strict';
// What to call a callback, and where in the source it is.
const { nameOf, stackOf, isOwn, inPackage, jobName, describeSpan } = require('../record/names');
const { AWAIT, ROLES } = require('./roles');

/**
 * @typedef {import('./moments').Run} Run
 * @typedef {import('../record/names').Frame} Frame
 * @typedef {{ title: string, frameName: string, head?: Pick<Frame, 'file' | 'line'>, given?: Frame, why?: string }} Callback
 */

/** Through any other function, it is Node that queues something of its own. */
const QUEUING =
  /^(nextTick|setTimeout|setInterval|setImmediate|queueMicrotask|then|catch|finally|resolve|all|allSettled|any|race|Promise)$/;

class Callbacks {
  /** @param {import('../record/file').RecordFile} record @param {import('./sources').Sources} sources */
  constructor(record, sources) {
    this.record = record;
    this.sources = sources;
  }

  /** @param {number} stack */
  ownFrameIn = (stack) => stackOf(this.record, stack).frames.find(isOwn);

  /** Innermost first. @param {number} stack @param {Run | undefined} run @returns {import('../page/stepper').StackFrame[]} */
  framesOf(stack, run) {
    const { frames } = stackOf(this.record, stack);
    const more = /^(\d+) more$/m.exec(this.record.text(stack))?.[1];
    const shown = frames.map((frame, index) => {
      if (!isOwn(frame)) return { name: inPackage(frame) };
      const isScript =
        (run?.queue === 'main' || run?.isModule) && index === frames.length - 1 && !more;
      const name = frame.function || (isScript ? '(script)' : '(anonymous)');
      return { name, place: this.sources.placeOf(frame) };
    });
    return more ? [...shown, { name: `...and ${more} more` }] : shown;
  }

  /**
   * @param {{ queue: string, name: number, origin: number }} task
   * @param {Run | undefined} run Its run, if there was one, whose stacks may name it.
   * @returns {Callback}
   */
  describe({ queue, name, origin }, run) {
    const { entry, frames } = stackOf(this.record, run?.wait?.event.origin || origin);
    const given = frames.find(isOwn);
    const inside = run?.outermost;
    const known = nameOf(this.record, name);
    const role = nameOf(this.record, run?.wait?.event.name ?? name);
    const isQueuing = entry === undefined || QUEUING.test(entry);
    const isDirect = given === frames[0] && isQueuing;
    if (given && isDirect && !inside && Object.hasOwn(ROLES, role))
      return { ...ROLES[role], frameName: '(the engine)', given };
    if (given && isDirect && role === AWAIT) {
      const frameName = given.function || '(anonymous)';
      return {
        title: `the rest of ${given.function || 'a function'}, after await`,
        frameName,
        head: given,
        given,
      };
    }
    const isOwnName = queue !== 'callback' && isDirect && (given || !inside);
    const own = inside?.function || (isOwnName && !known.startsWith('node:') ? known : '');
    if (own || inside || isOwnName) {
      const head = this.sources.headOf(own, inside, given);
      return {
        // Node does not name a promise's callback, so only a stack seen within it can.
        title:
          own ||
          (inside || queue !== 'microtask' ? 'an anonymous function' : "a promise's callback"),
        frameName: own || '(anonymous)',
        head,
        given,
      };
    }
    const owner =
      given && given !== frames[0] && isQueuing
        ? inPackage({ ...frames[0], function: '' })
        : 'Node';
    const called =
      given && given !== frames[0]
        ? frames[frames.indexOf(given) - 1].function
        : !isQueuing && entry;
    const title = `${owner}'s own ${called ? `work for ${called}` : 'callback'}`;
    return { title, frameName: `(${title})`, given };
  }

  /** For a program in C. @param {import('../record/file').EventOf<'call'>} call */
  describeCall = (call) => describeSpan(this.record, call);

  /** @param {import('./moments').Job} job */
  describeJob({ sent }) {
    const stack = stackOf(this.record, sent.origin);
    const api = QUEUING.test(stack.api) ? stack.entry : stack.api;
    const name = jobName(this.record, sent);
    return api && !name.startsWith(api) ? `${name}, for ${api}` : name;
  }
}

module.exports = { Callbacks };
