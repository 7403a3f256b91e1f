'use strict';
// Steps through a program: its source, its stack, its queues and its output.
/* exported showStepper */
/* global make, classed, makeSourcePanel, makeRing, makeStackPanel, makeListPanels, makeOutputPanel */

const QUEUES = {
  nextTick: 'nextTick queue',
  microtask: 'Microtask queue',
  timer: 'Timers, soonest first',
  immediate: 'Immediates',
};
const POOL = { queued: 'Pool: queued', running: 'Pool: on a thread', finished: 'Pool: finished' };
const STEP_KEYS = 'Keys: ← → a step; P and N a print; Home and End.';

/** @param {HTMLElement} section @param {import('./stepper').SourceFile[]} files */
function makePanels(section, files) {
  const [top, queues, pool] = ['top', 'queues', 'pool'].map((name) =>
    classed('div', `step-${name}`),
  );
  const showSource = makeSourcePanel(top, files);
  const showPhase = makeRing(top);
  const showStack = makeStackPanel(top, files);
  const showOutput = makeOutputPanel(top);
  const lists = [makeListPanels(queues, files, QUEUES), makeListPanels(pool, files, POOL)];
  section.append(top, queues, pool);
  /** @param {import('./stepper').LoopSteps} loop @param {number} index */
  return (loop, index) => {
    const { steps, items } = loop;
    const step = steps[index];
    const nearest =
      steps.slice(0, index).findLast(({ line }) => line) ?? steps.find(({ line }) => line);
    const file = showSource(step, nearest?.line);
    showPhase(step);
    showStack(step, file);
    showOutput(steps, index);
    for (const show of lists) show(loop, index, file);
    pool.hidden = !items.some(({ list }) => list in POOL);
  };
}

/** @param {import('./stepper').LoopSteps[]} loops */
function makeControls(loops) {
  const position = Object.assign(document.createElement('input'), {
    id: 'position',
    type: 'range',
    min: '0',
    ariaLabel: 'Step',
  });
  const choice = Object.assign(document.createElement('select'), { id: 'loop', ariaLabel: 'Loop' });
  for (const [index, { name, steps }] of loops.entries())
    if (steps.length > 0) choice.add(new Option(name, String(index)));
  choice.hidden = choice.length < 2;
  const back = Object.assign(make('button', '← Back'), { id: 'back' });
  const next = Object.assign(make('button', 'Next →'), { id: 'next' });
  const bar = classed('div', 'step-bar', make('h2', 'Step through'), choice, position, back, next);
  return { bar, position, choice, back, next };
}

/** @param {HTMLElement} section @param {import('./stepper').StepThrough} data */
function showStepper(section, { loops, files, remarks }) {
  /** @param {number} index */
  const has = (index) => loops[index]?.steps.length > 0;
  let loop = loops.find((_, index) => has(index));
  section.hidden = loop === undefined;
  if (loop === undefined) return { has, select() {} };

  const { bar, position, choice, back, next } = makeControls(loops);
  const [what, why, swap] = ['step', 'why', 'swap'].map((id) => Object.assign(make('p'), { id }));
  section.classList.add('stepper');
  section.append(
    bar,
    Object.assign(classed('div', 'step-words', what, why, swap), { ariaLive: 'polite' }),
  );
  const showPanels = makePanels(section, files);
  const legend = classed(
    'p',
    'hint legend',
    classed('span', 'running', 'running'),
    ' ',
    classed('span', 'caller', 'its callers'),
    ' ',
    classed('span', 'given', 'handed over here'),
    ` ${STEP_KEYS}`,
  );
  section.append(legend, ...remarks.map((text) => classed('p', 'hint', text)));
  let index = 0;
  const steps = () => /** @type {import('./stepper').LoopSteps} */ (loop).steps;

  /** @param {number} wanted */
  function goTo(wanted) {
    const last = steps().length - 1;
    index = Math.min(Math.max(wanted, 0), last);
    Object.assign(position, { max: String(last), value: String(index) });
    // A disabled button would lose the keyboard's focus.
    back.ariaDisabled = String(index === 0);
    next.ariaDisabled = String(index === last);
    what.textContent = `${index + 1} of ${last + 1}. ${steps()[index].what}`;
    why.textContent = steps()[index].why;
    swap.textContent = steps()[index].swap ?? '';
    showPanels(/** @type {import('./stepper').LoopSteps} */ (loop), index);
  }

  /** @param {number} loopIndex */
  function select(loopIndex) {
    loop = loops[loopIndex];
    choice.value = String(loopIndex);
    goTo(0);
  }

  /** @param {number} found */
  const orStay = (found) => (found < 0 ? index : found);
  /** @type {Record<string, () => number>} */
  const keys = {
    ArrowLeft: () => index - 1,
    ArrowRight: () => index + 1,
    p: () => orStay(steps().findLastIndex(({ kind }, at) => kind === 'print' && at < index)),
    n: () => orStay(steps().findIndex(({ kind }, at) => kind === 'print' && at > index)),
    Home: () => 0,
    End: () => Infinity,
  };
  addEventListener('keydown', (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const find = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const isOurs = target === document.body || (section.contains(target) && target !== choice);
    if (
      !find ||
      !isOurs ||
      event.defaultPrevented ||
      event.altKey ||
      event.ctrlKey ||
      event.metaKey
    )
      return;
    event.preventDefault();
    goTo(find());
  });
  position.addEventListener('input', () => goTo(position.valueAsNumber));
  choice.addEventListener('change', () => select(Number(choice.value)));
  back.addEventListener('click', () => goTo(index - 1));
  next.addEventListener('click', () => goTo(index + 1));
  // A browser restores a form's values on the way back to a page.
  addEventListener('pageshow', () => goTo(index));
  goTo(0);
  return {
    has,
    /** @param {number} loopIndex */
    select(loopIndex) {
      select(loopIndex);
      section.scrollIntoView();
      next.focus({ preventScroll: true });
    },
  };
}
