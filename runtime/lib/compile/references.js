'use strict';

// Reads what a JavaScript file refers to: modules, files beside it, and features that need a library.

const acorn = require('acorn');
const { base } = require('acorn-walk');
const { OPAQUE, Scopes } = require('./scopes');
const { PLACE, UNKNOWN, Values, isOwnPath } = require('./values');

/** @typedef {any} Node One of acorn's. */
/**
 * @typedef {object} Reference
 * @property {'require' | 'import' | 'path' | 'place' | 'script' | 'feature' | 'string'} kind A place is
 *   a use of the file's own path that cannot be followed. A script is what `Worker` or `fork` is
 *   given, if that is not derived from the file's own path.
 * @property {string} value As values.js gives it.
 * @property {Node} node
 * @property {boolean} [isOptional] The file copes if it is missing.
 * @property {boolean} [isDoubtful] It may not be a load at all.
 */

const FEATURES =
  /^(?:Intl|localeCompare|toLocale(?:Date|Time)?String|toLocale(?:Upper|Lower)Case|fetch|WebSocket|crypto)$/;
const GLOBAL_OBJECT = /^(?:globalThis|global|self|window)$/;
const PATH_MAKERS = /^(?:join|resolve|URL)$/;

/** Parsing is the slow step, and tables of data need none. */
const MAY_REFER =
  /require|import|from|__(?:dir|file)name|Intl|ocale|fetch|WebSocket|crypto|Worker|fork|getBuiltin/;

/** @type {(source: string, format: string | undefined) => Node} */
function parse(source, format) {
  const attempt = (/** @type {'commonjs' | 'module'} */ sourceType) =>
    acorn.parse(source, { ecmaVersion: 'latest', sourceType });
  if (format) return attempt(format === 'module' ? 'module' : 'commonjs');
  try {
    return attempt('commonjs');
  } catch {
    return attempt('module');
  }
}

/**
 * One pass over the tree: declares its variables, and lists the nodes that may refer to something.
 * @param {Node} program
 * @param {Scopes} scopes
 * @param {boolean} wantsStrings
 */
function survey(program, scopes, wantsStrings) {
  /** @type {{ node: Node, isGuarded: boolean }[]} */
  const candidates = [];
  const walkers = /** @type {Record<string, Function>} */ (/** @type {unknown} */ (base));
  let scope = program;
  let isGuarded = false;
  scopes.open(program);

  /** @type {(node: Node, state: unknown, override?: string) => void} */
  function visit(node, state, override) {
    const type = override ?? node.type;
    const [outerScope, wasGuarded] = [scope, isGuarded];
    switch (type) {
      case 'Function':
        if (node.type === 'FunctionDeclaration') scopes.declare(node.id, scope);
        scopes.open(node, scope);
        scope = node;
        for (const parameter of node.params) scopes.declare(parameter, scope);
        break;
      case 'TryStatement':
        isGuarded ||= Boolean(node.handler);
        break;
      case 'ForOfStatement':
      case 'ForInStatement':
        scopes.declare(node.left.declarations?.[0].id, scope);
        break;
      case 'VariableDeclarator':
        scopes.declare(node.id, scope, node.init);
        break;
      case 'AssignmentExpression':
        if (node.left.type === 'Identifier')
          scopes.assign(node.left, node.operator === '=' ? node.right : OPAQUE);
        break;
      case 'ImportSpecifier':
      case 'ImportDefaultSpecifier':
      case 'ImportNamespaceSpecifier':
        scopes.declare(node.local, scope, OPAQUE, node.imported?.name);
        break;
      case 'Identifier':
        if (FEATURES.test(node.name) || PLACE.test(node.name)) candidates.push({ node, isGuarded });
        break;
      case 'MemberExpression':
        if (FEATURES.test(node.property.name)) candidates.push({ node, isGuarded });
        break;
      case 'Literal':
        if (wantsStrings && typeof node.value === 'string') candidates.push({ node, isGuarded });
        break;
      case 'CallExpression':
        // As in `import('x').catch(...)`.
        isGuarded ||= node.callee.property?.name === 'catch';
        candidates.push({ node, isGuarded });
        break;
      case 'ImportDeclaration':
      case 'ExportAllDeclaration':
      case 'ExportNamedDeclaration':
      case 'ImportExpression':
      case 'NewExpression':
      case 'BinaryExpression':
      case 'TemplateLiteral':
        candidates.push({ node, isGuarded });
    }
    walkers[type](node, state, visit);
    [scope, isGuarded] = [outerScope, wasGuarded];
  }
  visit(program, undefined);
  return candidates;
}

/**
 * @param {Node} callee
 * @param {Scopes} scopes
 * @returns {'certain' | 'possible' | undefined} A bundle may have a `require` of its own.
 */
function requireKind(callee, scopes) {
  const makesRequire = (/** @type {Node} */ node) =>
    node.type === 'CallExpression' && scopes.nameOf(node.callee) === 'createRequire';
  if (makesRequire(callee)) return 'certain';
  if (callee.type === 'MemberExpression') {
    const { object, property } = callee;
    if (property.name === 'resolve') return requireKind(object, scopes);
    return object.name === 'module' && property.name === 'require' ? 'certain' : undefined;
  }
  if (callee.type !== 'Identifier') return undefined;
  const definitions = scopes.definitionsOf(callee);
  if (definitions ? definitions.some(makesRequire) : callee.name === 'require') return 'certain';
  return /^_*require\$?\d*$/.test(callee.name) ? 'possible' : undefined;
}

/**
 * @param {Node} node
 * @param {Scopes} scopes
 * @returns {[kind: Reference['kind'], argument: Node, isDoubtful?: boolean] | undefined}
 */
function loadIn(node, scopes) {
  if (node.source) return ['import', node.source];
  const { callee, arguments: [first] = [] } = node;
  if (!first) return undefined;
  if (callee.object?.type === 'MetaProperty') return ['import', first];
  const certainty = requireKind(callee, scopes);
  if (certainty) return ['require', first, certainty === 'possible'];
  const name = scopes.nameOf(callee);
  if (name === 'getBuiltinModule') return ['require', first, true];
  if (name === 'Worker' || name === 'fork') return ['script', first, true];
  // Packages hide `import()` from transpilers in a function of their own, as Prettier does.
  const isScript = typeof first.value === 'string' && /^\.\.?\/.*\.[cm]?js$/.test(first.value);
  return isScript && /import|require|load/i.test(name) ? ['require', first, true] : undefined;
}

/** @type {(node: Node, scopes: Scopes) => string | undefined} */
function featureIn(node, scopes) {
  if (node.type === 'Identifier') return scopes.definitionsOf(node) ? undefined : node.name;
  const { name } = node.property;
  return name.includes('ocale') || GLOBAL_OBJECT.test(node.object.name) ? name : undefined;
}

/**
 * @param {string} source
 * @param {string} file
 * @param {{ format?: string, wantsStrings: boolean }} options
 * @returns {Reference[]}
 */
function referencesIn(source, file, { format, wantsStrings }) {
  if (!wantsStrings && !MAY_REFER.test(source)) return [];
  const scopes = new Scopes();
  const candidates = survey(parse(source, format), scopes, wantsStrings);
  const values = new Values(file, scopes);
  const knowsItsPlace = /__(?:dir|file)name|import\.meta/.test(source);
  /** @type {Reference[]} */
  const references = [];
  // The parts of a path, and the argument of a load, are not references of their own.
  let coveredUntil = 0;
  for (const { node, isGuarded } of candidates) {
    const isCovered = node.start < coveredUntil;
    const [kind, argument, mayBeOther] = loadIn(node, scopes) ?? [];
    if (kind) {
      const found = values.of(argument);
      for (const value of found) {
        const isPath = kind === 'script' && isOwnPath(value);
        const isDoubtful = mayBeOther && !isPath;
        const facts = { value, node: argument, isDoubtful, isOptional: isGuarded || isDoubtful };
        references.push({ kind: isPath ? 'require' : kind, ...facts });
      }
      if (!found.includes(UNKNOWN)) coveredUntil = Math.max(coveredUntil, argument.end);
    } else if (PLACE.test(node.name)) {
      if (!isCovered) references.push({ kind: 'place', value: file, node });
    } else if (node.type === 'Identifier' || node.type === 'MemberExpression') {
      const value = featureIn(node, scopes);
      if (value) references.push({ kind: 'feature', value, node });
    } else if (node.type === 'Literal') {
      if (!isCovered) references.push({ kind: 'string', value: node.value, node });
    } else if (knowsItsPlace && !isCovered && !node.specifiers) {
      if (node.callee && !PATH_MAKERS.test(scopes.nameOf(node.callee))) continue;
      const paths = values.of(node).filter(isOwnPath);
      for (const value of paths) references.push({ kind: 'path', value, node });
      if (paths.length > 0) coveredUntil = node.end;
    }
  }
  return references;
}

module.exports = { referencesIn };
