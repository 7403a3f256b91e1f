'use strict';
// Turns one loop's moments into steps. What Node queues for its own ends is left out, unless it runs
// the program's code.
const { threadNames } = require('../record/threads');
const { duration } = require('../words');
const { Callbacks } = require('./callbacks');
const { Lists } = require('./lists');
const { AT_ONCE, whyQueued, whyRun } = require('./reasons');

/**
 * @typedef {import('./moments').Moment} Moment
 * @typedef {import('./moments').Run} Run
 * @typedef {import('../page/stepper').Step} Step
 */
/**
 * @template {Moment['type']} Type
 * @typedef {Moment & { type: Type }} At
 */

const SHORTEST_SLEEP_US = 500;
/** @type {Record<string, string>} */
const NOUNS = { nextTick: 'tick', microtask: 'microtask', timer: 'timer', immediate: 'immediate' };

/** @param {string} text */
const capital = (text) => (/^(an?|the) /.test(text) ? text[0].toUpperCase() + text.slice(1) : text);
/** @param {import('../record/file').EventOf<'scheduled'>} event */
const delayOf = ({ delayMs, repeats }) =>
  delayMs ? `${repeats ? 'every ' : ''}${delayMs} ms` : '';

class Teller {
  /** @type {Step[]} */
  steps = [];
  lists = new Lists(() => this.steps.length);
  /** @type {{ run: Run, phase: string, isTold: boolean, followsJob: boolean }[]} */
  open = [];
  #turn = 0;
  #phase = 'outside';
  /** @type {string | undefined} */
  #previous;
  /** @type {import('./moments').Job | undefined} The one whose callback comes next. */
  #returned;
  /** @type {{ step: Step, durationUs: number } | undefined} */
  #sleep;

  /**
   * @param {import('../record/file').RecordFile} record
   * @param {import('./sources').Sources} sources
   * @param {{ hasEngine: boolean, isCoarse: boolean, hasCompany: boolean, readOutput: (offset: number, length: number) => Partial<Step> }} facts
   */
  constructor(record, sources, facts) {
    this.callbacks = new Callbacks(record, sources);
    this.sources = sources;
    this.facts = facts;
    this.threads = threadNames(record);
  }

  /** @param {{ file: string, line: number } | undefined} frame */
  #place = (frame) => frame && this.sources.placeOf(frame);

  /** @param {string} phase @param {Pick<Step, 'kind' | 'what' | 'why'> & Partial<Step>} fields */
  add(phase, fields) {
    // The turn is counted at its poll phase, and these come before that.
    const turn = this.#turn + Number(['pending', 'idle', 'prepare'].includes(phase));
    const queue = this.open.findLast(({ isTold }) => isTold)?.run.queue ?? '';
    /** @type {Step} */
    const step = {
      turn,
      phase,
      queue,
      stack: [],
      line: fields.stack?.find((each) => each.place)?.place,
      ...fields,
    };
    this.steps.push(step);
    return step;
  }

  /** Tells of the run that is innermost, if that has not been done. */
  #tellRun() {
    const entry = this.open.at(-1);
    if (entry === undefined || entry.isTold) return;
    const { run, phase, followsJob } = entry;
    run.isModule =
      this.steps.length === 0 && run.queue === 'microtask' && run.outermost?.function === '';
    const why = whyRun(run, { count: this.lists.count, previous: this.#previous, followsJob });
    const isScript = run.isModule || (run.queue === 'main' && this.#previous === undefined);
    entry.isTold = true;
    this.#previous = run.queue;
    if (!this.facts.hasEngine && run.call) {
      const name = this.callbacks.describeCall(run.call);
      return void this.add(phase, { kind: 'run', what: `${name} runs.`, why, stack: [{ name }] });
    }
    const { title, frameName, head, given } = this.callbacks.describe(
      run.queue === 'main' ? { ...run, queue: 'callback' } : run,
      run,
    );
    const start = isScript ? run.outermost && { ...run.outermost, line: 1 } : head;
    const what =
      run.queue in NOUNS
        ? `The ${NOUNS[run.queue]} runs: ${title}.`
        : `${capital(title)} is called.`;
    this.add(phase, {
      kind: 'run',
      what: isScript ? 'The main script starts.' : what,
      why,
      stack: [{ name: isScript ? '(script)' : frameName, place: this.#place(start) }],
      given: this.#place(given),
    });
  }

  /** For a step that the running code takes. @param {number} stack */
  #stackOf(stack) {
    const frames = this.callbacks.framesOf(stack, this.open.at(-1)?.run);
    if (frames.length > 0) this.#tellRun();
    return frames;
  }

  /** @param {At<'enter'>} moment */
  enter({ run, phase }) {
    const followsJob = run.queue === 'callback' && this.#returned !== undefined;
    this.open.push({ run, phase, isTold: false, followsJob });
    const key = run.task || run.wait;
    const wasListed = run.wait !== undefined && this.lists.has(key);
    if (run.wait) this.lists.remove(key);
    if (followsJob) this.lists.remove(this.#returned);
    if (followsJob) this.#returned = undefined;
    if (wasListed || followsJob || run.outermost || !this.facts.hasEngine) this.#tellRun();
  }

  /** @param {At<'leave'>} moment */
  leave({ run, phase }) {
    this.#phase = phase;
    this.open = this.open.filter((each) => each.run !== run);
  }

  /** @param {At<'queue'>} moment */
  queue({ wait, stack: stackNumber, phase, atUs }) {
    const { event, run, isAgain } = wait;
    // An older record does not tell when a timer is cleared.
    if (!this.callbacks.ownFrameIn(event.origin) || (this.facts.isCoarse && !run)) return;
    const { title, given, why: cause } = this.callbacks.describe(event, run);
    const stack = this.#stackOf(stackNumber);
    const [list, note] = [event.queue, delayOf(event)];
    const dueUs = atUs + (event.delayMs ?? 0) * 1000;
    this.lists.put(event.task || wait, {
      list,
      text: title,
      note,
      place: this.#place(given),
      dueUs,
      ranUs: run?.startUs,
    });
    const isOfPromise =
      list === 'microtask' && event.origin !== stackNumber && !sameLine(stack, this.#place(given));
    let what = `${capital(title)} joins the ${list} queue.`;
    if (list === 'timer')
      what = `The timer for ${title} starts${isAgain ? ' again' : ''}${note && `: ${note}`}.`;
    if (list === 'immediate') what = `${capital(title)} joins the immediates.`;
    const why =
      cause ??
      (isOfPromise
        ? 'The promise that it waited for has just settled.'
        : whyQueued(list, this.open.at(-1)?.run.queue));
    // Node's event for a reaction is written when that runs, which may be in a later phase.
    this.add(list === 'microtask' ? (this.open.at(-1)?.phase ?? phase) : phase, {
      kind: 'queue',
      what,
      why,
      stack,
      given: this.#place(given),
    });
  }

  /** @param {At<'cancel'>} moment */
  cancel({ wait, task, stack: stackNumber, phase }) {
    if (wait === undefined || !this.callbacks.ownFrameIn(wait.event.origin)) return;
    if (!this.lists.has(task) && !wait.event.repeats) return;
    const { title, given } = this.callbacks.describe(wait.event, wait.run);
    const stack = this.#stackOf(stackNumber);
    this.lists.remove(task);
    this.add(phase, {
      kind: 'cancel',
      what: `The ${NOUNS[wait.event.queue]} for ${title} is cleared.`,
      why: `Clearing takes effect at once, so it will not run${wait.isAgain || wait.run ? ' again' : ''}.`,
      stack,
      given: this.#place(given),
    });
  }

  /** @param {At<'print'>} moment */
  print({ offset, length, stack: stackNumber, phase }) {
    const stack = this.#stackOf(stackNumber);
    // Between its own writes, a loop also sees those of its children.
    if (
      stack.length === 0 &&
      this.facts.hasEngine &&
      !this.facts.isCoarse &&
      !this.open.at(-1)?.isTold &&
      this.facts.hasCompany
    )
      return;
    this.#tellRun();
    const who = stack.find(({ place }) => place)?.name.replace('(script)', 'The script');
    const what = who && !who.startsWith('(') ? `${who} prints.` : 'It prints.';
    this.add(phase, {
      kind: 'print',
      what,
      why: AT_ONCE,
      stack,
      ...this.facts.readOutput(offset, length),
    });
  }

  /** @param {import('./moments').Job} job @param {string} list @param {string} [note] */
  #moveJob(job, list, note) {
    const place = this.#place(this.callbacks.ownFrameIn(job.sent.origin));
    this.lists.put(job, { list, text: this.callbacks.describeJob(job), note, place });
    return place;
  }

  /** @param {At<'send'>} moment */
  send({ job, stack: stackNumber, phase }) {
    if (this.facts.hasEngine && !this.callbacks.ownFrameIn(job.sent.origin)) return;
    const stack = this.#stackOf(stackNumber);
    const given = this.#moveJob(job, 'queued');
    this.add(phase, {
      kind: 'job',
      what: `A job joins the pool's queue: ${this.callbacks.describeJob(job)}.`,
      why: 'It would block the loop, so another thread will do it.',
      stack,
      given,
    });
  }

  /** While JavaScript runs, the line that it has reached is unknown, so its next step shows the change. @param {Pick<Step, 'what' | 'why' | 'given'>} fields */
  #tellOfPool(fields) {
    if (this.open.length === 0) this.add(this.#phase, { kind: 'pool', ...fields });
  }

  /** @param {At<'take'>} moment */
  take({ job }) {
    if (!this.lists.has(job)) return;
    const thread = this.threads[Number(job.work?.thread)].replace('pool ', '');
    const given = this.#moveJob(job, 'running', thread);
    const what = `The pool's ${thread} takes ${this.callbacks.describeJob(job)}.`;
    this.#tellOfPool({ what, why: 'It is free, and this job has waited longest.', given });
  }

  /** @param {At<'finish'>} moment */
  finish({ job }) {
    if (!this.lists.has(job)) return;
    const given = this.#moveJob(job, 'finished');
    const what = `The pool has finished ${this.callbacks.describeJob(job)}, in ${duration(Number(job.work?.durationUs))}.`;
    this.#tellOfPool({ what, why: 'Its result now waits for a poll phase.', given });
  }

  /** @param {At<'return'>} moment */
  return({ job }) {
    // Some results never reach JavaScript.
    this.lists.remove(this.#returned);
    this.#returned = this.lists.has(job) ? job : undefined;
  }

  /** @param {At<'sleep'>} moment */
  sleep({ durationUs, turn }) {
    this.#turn = turn;
    this.#phase = 'poll';
    this.lists.remove(this.#returned);
    this.#returned = undefined;
    const isSame = this.#sleep !== undefined && this.#sleep.step === this.steps.at(-1);
    if (durationUs < SHORTEST_SLEEP_US && !isSame) return void (this.#sleep = undefined);
    if (this.steps.length === 0) return;
    const why = 'Nothing is ready to run, so it waits for I/O, or for the next timer.';
    if (!this.#sleep || !isSame)
      this.#sleep = { step: this.add('poll', { kind: 'sleep', what: '', why }), durationUs: 0 };
    this.#sleep.durationUs += durationUs;
    this.#sleep.step.what = `The loop sleeps for ${duration(this.#sleep.durationUs)}.`;
  }
}

/** @param {import('../page/stepper').StackFrame[]} stack @param {import('../page/stepper').Place | undefined} place */
function sameLine(stack, place) {
  const top = stack.find((frame) => frame.place)?.place;
  return top !== undefined && top.file === place?.file && top.line === place.line;
}

module.exports = { Teller };
