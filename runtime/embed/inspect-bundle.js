'use strict';

// Prepares the bundle of node-inspect-extracted for lib/util/inspect.js, which replaces the modules
// in it that guess at what only an engine can know. The package ships no unbundled files.

const acorn = require('acorn');
const walk = require('acorn-walk');

/** The modules to replace, each known by some of the names that it exports. */
const PARTS = {
  engine: ['getPromiseDetails', 'getProxyDetails', 'previewEntries'],
  types: ['isBoxedPrimitive', 'isMapIterator', 'isModuleNamespaceObject'],
};

/**
 * The names in a statement of the form `something.exports = { ... }`.
 * @param {acorn.AssignmentExpression} assignment
 */
function exportedNames({ left, right }) {
  if (left.type !== 'MemberExpression' || right.type !== 'ObjectExpression') return [];
  if (left.property.type !== 'Identifier' || left.property.name !== 'exports') return [];
  return right.properties.flatMap((property) =>
    property.type === 'Property' && property.key.type === 'Identifier' ? property.key.name : [],
  );
}

/**
 * The body of the one module that exports these names, and its name for its `module` object.
 * @param {acorn.Program} program
 * @param {string[]} names
 */
function findModule(program, names) {
  /** @type {acorn.FunctionExpression[]} */
  const found = [];
  walk.ancestor(program, {
    AssignmentExpression(assignment, _state, ancestors) {
      const exported = exportedNames(assignment);
      const owner = ancestors.findLast((node) => node.type === 'FunctionExpression');
      if (owner && names.every((name) => exported.includes(name))) found.push(owner);
    },
  });
  const parameter = found[0]?.params[0];
  if (found.length !== 1 || parameter?.type !== 'Identifier')
    throw new Error(`node-inspect-extracted has no single module that exports ${names.join(', ')}`);
  return { body: found[0].body, moduleName: parameter.name };
}

/**
 * @param {string} bundle
 * @returns {string} A module that exports a function from the replacements to the bundle's exports.
 */
function withReplaceableParts(bundle) {
  const program = acorn.parse(bundle, { ecmaVersion: 'latest' });
  const lastFirst = Object.entries(PARTS)
    .map(([part, names]) => ({ part, ...findModule(program, names) }))
    .sort((a, b) => b.body.start - a.body.start);
  for (const { part, body, moduleName } of lastFirst) {
    const replacement = `{${moduleName}.exports=replacedParts.${part}}`;
    bundle = bundle.slice(0, body.start) + replacement + bundle.slice(body.end);
  }
  return `module.exports = (replacedParts, exports = {}, module = { exports }) => {${bundle}
return module.exports; }`;
}

module.exports = { withReplaceableParts };
