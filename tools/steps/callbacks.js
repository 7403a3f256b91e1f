'use strict';
// What to call a callback, and where in the source it is.
const { nameOf, stackOf, isOwn, inPackage, jobName, describeSpan } = require('../record/names');

/**
 * @typedef {import('./moments').Run} Run
 * @typedef {import('../record/names').Frame} Frame
 * @typedef {{ title: string, frameName: string, head?: Pick<Frame, 'file' | 'line'>, given?: Frame }} Callback
 */

/** Through any other function, it is Node that queues something of its own. */
const QUEUING =
  /^(|nextTick|setTimeout|setInterval|setImmediate|queueMicrotask|then|catch|finally)$/;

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
      const isScript = run?.queue === 'main' && index === frames.length - 1 && !more;
      const name = frame.function || (isScript ? '(script)' : '(anonymous)');
      return { name, place: this.sources.placeOf(frame) };
    });
    return more ? [...shown, { name: `...and ${more} more` }] : shown;
  }

  /** @param {Frame} given */
  #isAwait(given) {
    const text = this.sources.linesOf(given)[given.line - 1] ?? '';
    return /\bawait\b/.test(text) && !/\.(then|catch|finally)\(/.test(text);
  }

  /**
   * @param {{ queue: string, name: number, origin: number }} task
   * @param {Run | undefined} run Its run, if there was one, whose stacks may name it.
   * @returns {Callback}
   */
  describe({ queue, name, origin }, run) {
    const { api, frames } = stackOf(this.record, origin);
    const given = frames.find(isOwn);
    const inside = run?.outermost;
    const known = nameOf(this.record, name);
    const isDirect = given === frames[0] && QUEUING.test(api);
    if (queue === 'microtask' && given && isDirect && this.#isAwait(given)) {
      const frameName = given.function || '(anonymous)';
      return {
        title: `the rest of ${given.function || 'a function'}, after await`,
        frameName,
        head: given,
        given,
      };
    }
    const isOwnName = queue !== 'callback' && isDirect;
    const own = inside?.function || (isOwnName ? known : '');
    if (own || inside || isOwnName) {
      const head = this.sources.headOf(own, inside, given);
      return {
        title: own || 'an anonymous function',
        frameName: own || '(anonymous)',
        head,
        given,
      };
    }
    const owner = given && given !== frames[0] ? inPackage({ ...frames[0], function: '' }) : 'Node';
    const title = `${owner}'s own ${api ? `work for ${api}` : 'callback'}`;
    return { title, frameName: `(${title})`, given };
  }

  /** For a program in C. @param {import('../record/file').EventOf<'call'>} call */
  describeCall = (call) => describeSpan(this.record, call);

  /** @param {import('./moments').Job} job */
  describeJob({ sent }) {
    const { api } = stackOf(this.record, sent.origin);
    const name = jobName(this.record, sent);
    return api && !name.startsWith(api) ? `${name}, for ${api}` : name;
  }
}

module.exports = { Callbacks };
