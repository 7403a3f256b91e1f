'use strict';

/** @type {Record<string, WeakMap<any, any>>} By class, what does each public object's work. */
const instances = { Locale: new WeakMap() };

module.exports = { instances };
