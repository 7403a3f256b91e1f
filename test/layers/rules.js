'use strict';

// Finds the dependencies that break a table of layers, and those that form circles.

const { posix: path } = require('node:path');

/** @import { Dependency } from './dependencies' */
/** @import { Layer } from './table' */

/** @type {(file: string, place: string) => boolean} */
const isWithin = (file, place) => file === place || file.startsWith(`${place}/`);

/** @type {(layers: Layer[], file: string) => Layer | undefined} */
const layerOf = (layers, file) =>
  layers
    .filter((layer) => isWithin(file, layer.path))
    .sort((a, b) => b.path.length - a.path.length)[0];

/** @type {(layers: Layer[], layer: Layer, file: string) => boolean} */
function mayUse(layers, layer, file) {
  if (layerOf(layers, file) === layer || layer.sees?.some((place) => isWithin(file, place)))
    return true;
  const earlier = layers.slice(0, layers.indexOf(layer));
  return (layer.above ?? []).some((name) => {
    const lower = earlier.find((each) => each.path === name);
    if (!lower) throw new Error(`${layer.path} is above ${name}, which is not an earlier row`);
    return mayUse(layers, lower, file);
  });
}

/**
 * @param {Dependency[]} dependencies
 * @param {{ LAYERS: Layer[], PRIVATE?: Record<string, string>, UNTRACKED?: Record<string, string> }} table
 * @returns {string[]} A sentence for each.
 */
function findViolations(dependencies, { LAYERS, PRIVATE = {}, UNTRACKED = {} }) {
  return dependencies.flatMap(({ from, name, to }) => {
    const layer = layerOf(LAYERS, from);
    if (!layer) return `${from} is in no layer`;
    if (!to) return UNTRACKED[from] === name ? [] : `${from} uses ${name}, which is no known file`;
    if (!mayUse(LAYERS, layer, to)) return `${from} may not use ${to}`;
    if (PRIVATE[to] && path.dirname(from) !== path.dirname(to))
      return `${from} must use ${PRIVATE[to]} in place of ${to}`;
    return [];
  });
}

/**
 * Finds at least one circle in each group of files that depend on each other.
 * @param {Dependency[]} dependencies
 * @returns {string[]} Each as "a -> b -> a".
 */
function findCircles(dependencies) {
  /** @type {Map<string, Set<string>>} */
  const uses = new Map();
  for (const { from, to } of dependencies) {
    if (to) uses.set(from, (uses.get(from) ?? new Set()).add(to));
  }
  const visited = new Set();
  /** @type {(file: string, trail: string[]) => string[]} */
  function circlesFrom(file, trail) {
    if (trail.includes(file)) return [[...trail.slice(trail.indexOf(file)), file].join(' -> ')];
    if (visited.has(file)) return [];
    visited.add(file);
    return [...(uses.get(file) ?? [])].flatMap((next) => circlesFrom(next, [...trail, file]));
  }
  return [...uses.keys()].flatMap((file) => circlesFrom(file, []));
}

module.exports = { findCircles, findViolations };
