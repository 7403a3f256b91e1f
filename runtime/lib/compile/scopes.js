'use strict';

// What a file's variables are given. A function is one scope: its blocks are not told apart.

/** @typedef {any} Node One of acorn's. */
/** @typedef {{ scope: Node, definitions: Node[], exportedName?: string }} Variable */

/** The definition of a parameter, or of a variable that a pattern or a loop fills. */
const OPAQUE = { type: 'Opaque' };

class Scopes {
  /** By name, then by function. @type {Map<string, Map<Node, Variable>>} */
  #variables = new Map();
  /** @type {Map<Node, Node | undefined>} */
  #parents = new Map();
  /** In the order of their starts. @type {Node[]} */
  #scopes = [];
  /** @type {[Node, Node][]} */
  #assignments = [];

  /** Call it in the order of the source. @param {Node} scope @param {Node} [parent] */
  open(scope, parent) {
    this.#parents.set(scope, parent);
    this.#scopes.push(scope);
  }

  /**
   * @param {Node} pattern
   * @param {Node} scope
   * @param {Node | null} [definition]
   * @param {string} [exportedName] What the module that it comes from calls it.
   */
  declare(pattern, scope, definition = OPAQUE, exportedName = undefined) {
    if (pattern?.type === 'ObjectPattern') {
      for (const { key, value } of pattern.properties)
        this.declare(value, scope, OPAQUE, key?.name);
    } else if (pattern?.type === 'ArrayPattern') {
      for (const element of pattern.elements) this.declare(element, scope);
    } else if (pattern?.type === 'AssignmentPattern') {
      this.declare(pattern.left, scope);
      this.declare(pattern.left, scope, pattern.right);
    } else if (pattern?.type === 'Identifier') {
      const byScope = this.#variables.get(pattern.name) ?? new Map();
      const variable = byScope.get(scope) ?? { scope, definitions: [], exportedName };
      this.#variables.set(pattern.name, byScope.set(scope, variable));
      if (definition) variable.definitions.push(definition);
    }
  }

  /** @param {Node} identifier @param {Node} [value] */
  assign(identifier, value = OPAQUE) {
    this.#assignments.push([identifier, value]);
  }

  /** @param {Node} node @returns {Node | undefined} */
  #scopeAround({ start }) {
    let [low, high] = [0, this.#scopes.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.#scopes[middle].start <= start) low = middle;
      else high = middle;
    }
    return this.#scopes[low];
  }

  /** @param {Node} identifier */
  #find(identifier) {
    for (const [target, value] of this.#assignments.splice(0))
      this.#find(target)?.definitions.push(value);
    const byScope = this.#variables.get(identifier.name);
    let scope = byScope && this.#scopeAround(identifier);
    for (; scope; scope = this.#parents.get(scope)) {
      const variable = byScope?.get(scope);
      if (variable && identifier.start < scope.end) return variable;
    }
    return undefined;
  }

  /** @param {Node} identifier @returns {Node[] | undefined} Undefined for a global. */
  definitionsOf(identifier) {
    return this.#find(identifier)?.definitions;
  }

  /**
   * A callee's last name, without a bundler's disguises: `(0, path_1.join)` and `join$1` are `join`.
   * @param {Node} callee
   * @returns {string}
   */
  nameOf(callee) {
    if (callee.type === 'SequenceExpression') return this.nameOf(callee.expressions.at(-1));
    if (callee.type === 'MemberExpression')
      return (callee.computed ? '' : callee.property.name) ?? '';
    if (callee.type !== 'Identifier') return '';
    return this.#find(callee)?.exportedName ?? callee.name.replace(/\$?\d+$/, '');
  }
}

module.exports = { OPAQUE, Scopes };
