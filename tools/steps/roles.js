'use strict';
// The microtasks that call no function of their own. A `scheduled` event has one of these for a name.

const AWAIT = 'node:gyre/await';
const FOLLOW = 'node:gyre/follow';
/** The same, when it is known only that it has joined the queue by the time of its event. */
const FOLLOW_BY_NOW = 'node:gyre/follow-by-now';

const following = {
  title: "a promise's step to follow another",
  why: 'A promise was resolved with another promise, and takes a microtask to start following it.',
};

/** @type {Record<string, { title: string, why?: string }>} */
const ROLES = {
  [FOLLOW]: following,
  [FOLLOW_BY_NOW]: following,
  'node:gyre/pass': { title: "a promise's step to pass its result on" },
  'node:gyre/combine': { title: 'a step of Promise.all or its like' },
};

module.exports = { AWAIT, FOLLOW_BY_NOW, ROLES };
