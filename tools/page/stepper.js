'use strict';
// Steps through a small program on the ring of phases.
/* exported showStepper */
/* global byId, make, fillList */

const RING = ['timers', 'pending', 'idle', 'prepare', 'poll', 'check', 'close'];
const QUEUE_TITLES = {
  nextTick: 'nextTick queue',
  microtask: 'Microtask queue',
  timer: 'Timers',
  immediate: 'Immediates',
  callback: 'Waiting for I/O',
};

function buildRing() {
  return RING.map((name, index) => {
    const angle = (2 * Math.PI * index) / RING.length;
    const phase = make('div', name);
    phase.className = 'phase';
    Object.assign(phase.style, {
      left: `${50 + 50 * Math.sin(angle)}%`,
      top: `${50 - 50 * Math.cos(angle)}%`,
    });
    byId('ring').append(phase);
    return phase;
  });
}

/** @param {import('./data').Step[]} steps */
function showStepper(steps) {
  byId('stepper').hidden = false;
  const phases = buildRing();
  const position = /** @type {HTMLInputElement} */ (byId('position'));
  position.max = String(steps.length - 1);

  /** @param {number} wanted */
  function goTo(wanted) {
    const index = Math.min(Math.max(wanted, 0), steps.length - 1);
    const step = steps[index];
    position.valueAsNumber = index;
    byId('back').toggleAttribute('disabled', index === 0);
    byId('next').toggleAttribute('disabled', index === steps.length - 1);
    byId('step').textContent = `${index + 1} of ${steps.length}. ${step.text}`;
    for (const phase of phases) phase.ariaCurrent = String(phase.textContent === step.phase);
    byId('hub').textContent =
      `${step.phase === 'outside' ? 'outside the loop' : `turn ${step.turn}`}\n${step.queue}`;
    fillList(byId('stack'), step.stack);
    const queues = Object.entries(QUEUE_TITLES).flatMap(([name, title]) => [
      make('h3', title),
      fillList(make('ul'), step.queues[name] ?? []),
    ]);
    byId('queues').replaceChildren(...queues);
    byId('output').textContent = steps
      .slice(0, index + 1)
      .map(({ output }) => output)
      .join('');
    byId('output').scrollTop = byId('output').scrollHeight;
  }

  position.addEventListener('input', () => goTo(position.valueAsNumber));
  byId('back').addEventListener('click', () => goTo(position.valueAsNumber - 1));
  byId('next').addEventListener('click', () => goTo(position.valueAsNumber + 1));
  addEventListener('keydown', ({ key, target }) => {
    const change = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (change && target !== position) goTo(position.valueAsNumber + change);
  });
  goTo(0);
}
