'use strict';

// Works out, without running a file, which strings an expression in it can give. A file URL is
// treated as its path, since only the file that it names matters.

const { dirname, join, normalize } = require('../path');

/** @import { Scopes } from './scopes' */
/** @typedef {any} Node One of acorn's. */

/** Stands for a part that is only known at run time. */
const UNKNOWN = '\0';
/** Starts a path that was derived from the file's own place. */
const OWN_PATH = '\x01';
const MAX_ALTERNATIVES = 16;

const PLACE = /^__(dir|file)name(?:\$?\d+)?$/;
const UNCHANGING_CALLS = /^(?:fileURLToPath|pathToFileURL|normalize|realpathSync|String)$/;

/** @param {string} value */
const isOwnPath = (value) => value[0] === OWN_PATH;

/** @type {(value: string, change: (path: string) => string) => string} */
const changePath = (value, change) =>
  isOwnPath(value) ? OWN_PATH + change(value.slice(1)) : UNKNOWN;

/** @type {(lists: string[][], combine: (...parts: string[]) => string) => string[]} */
function combinations(lists, combine) {
  /** @type {string[][]} */
  let rows = [[]];
  for (const list of lists)
    rows = rows.flatMap((row) => list.map((value) => [...row, value])).slice(0, MAX_ALTERNATIVES);
  return rows.map((row) => combine(...row));
}

/** @type {(...parts: string[]) => string} */
const concatenate = (...parts) => parts.join('').replace(/^file:\/\/(?=\x01)/, '');

/** @type {(...parts: string[]) => string} */
const joinPaths = (first = '', ...rest) =>
  isOwnPath(first) ? changePath(first, (path) => join(path, ...rest)) : UNKNOWN;

/** @type {(...parts: string[]) => string} */
function resolvePaths(...parts) {
  const start = parts.findLastIndex((part) => isOwnPath(part) || part[0] === '/');
  return joinPaths(...parts.slice(Math.max(start, 0)));
}

/** @type {(relative: string, base?: string) => string} */
function resolveUrl(relative, base = relative) {
  if (isOwnPath(relative)) return relative;
  if (/^(?:\/|[a-z]+:)/.test(relative)) return UNKNOWN;
  const path = require('../querystring').unescape(relative.replace(/[?#].*/, ''));
  return changePath(base, (from) => normalize(from.slice(0, from.lastIndexOf('/') + 1) + path));
}

class Values {
  /** @type {Map<Node, string[]>} */
  #known = new Map();

  /** @param {string} file @param {Scopes} scopes */
  constructor(file, scopes) {
    this.scopes = scopes;
    this.file = OWN_PATH + file;
    this.folder = OWN_PATH + dirname(file);
  }

  /** @param {Node} node @returns {string[]} */
  of(node) {
    let values = this.#known.get(node);
    if (!values) {
      // A variable may be defined by itself.
      this.#known.set(node, [UNKNOWN]);
      this.#known.set(node, (values = this.#compute(node) ?? [UNKNOWN]));
    }
    return values;
  }

  /** @param {Node[]} nodes @param {(...parts: string[]) => string} combine */
  #combine(nodes, combine) {
    const lists = nodes.map((node) => this.of(node));
    return combinations(lists, combine);
  }

  /** @param {Node[]} nodes */
  #either(nodes) {
    return [...new Set(nodes.flatMap((node) => this.of(node)))].slice(0, MAX_ALTERNATIVES);
  }

  /** @param {Node} node @returns {string[] | undefined} */
  #compute(node) {
    switch (node.type) {
      case 'Literal':
        return typeof node.value === 'string' && !/[\0\x01]/.test(node.value)
          ? [node.value]
          : undefined;
      case 'TemplateElement':
        return [node.value.cooked ?? UNKNOWN];
      case 'TemplateLiteral':
        return this.#combine(
          [...node.quasis, ...node.expressions].sort((a, b) => a.start - b.start),
          concatenate,
        );
      case 'BinaryExpression':
        return node.operator === '+'
          ? this.#combine([node.left, node.right], concatenate)
          : undefined;
      case 'ConditionalExpression':
        return this.#either([node.consequent, node.alternate]);
      case 'LogicalExpression':
        return this.#either(node.operator === '&&' ? [node.right] : [node.left, node.right]);
      case 'Identifier':
        return this.#variable(node);
      case 'MemberExpression':
        return this.#property(node);
      case 'CallExpression':
      case 'NewExpression':
        return this.#call(node);
      default:
        return undefined;
    }
  }

  /** @param {Node} node */
  #variable(node) {
    const definitions = this.scopes.definitionsOf(node);
    const values = definitions?.length ? this.#either(definitions) : undefined;
    // Bundlers define these two in ways that cannot be followed.
    const [, kind] = (!values?.some(isOwnPath) && PLACE.exec(node.name)) || [];
    return kind ? [kind === 'dir' ? this.folder : this.file] : values;
  }

  /** @param {Node} node */
  #property({ object, property, computed }) {
    const name = computed ? '' : property.name;
    if (object.type !== 'MetaProperty')
      return name === 'href' || name === 'pathname' ? this.of(object) : undefined;
    if (name === 'dirname') return [this.folder];
    return name === 'url' || name === 'filename' ? [this.file] : undefined;
  }

  /** @param {Node} node */
  #call({ callee, arguments: args }) {
    const name = this.scopes.nameOf(callee);
    if (name === 'toString' && callee.object) return this.of(callee.object);
    if (args.length === 0) return undefined;
    if (name === 'resolve' && callee.object?.name === 'require') return this.of(args[0]);
    if (name === 'join') return this.#combine(args, joinPaths);
    if (name === 'resolve') return this.#combine(args, resolvePaths);
    if (name === 'URL') return this.#combine(args, resolveUrl);
    if (name === 'dirname') return this.of(args[0]).map((value) => changePath(value, dirname));
    return UNCHANGING_CALLS.test(name) ? this.of(args[0]) : undefined;
  }
}

module.exports = { PLACE, UNKNOWN, Values, isOwnPath };
