'use strict';
const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  { ignores: ['build', '.deps', '**/node_modules', 'engine/check/modules'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-var': 'error',
      'prefer-const': ['error', { destructuring: 'all', ignoreReadBeforeAssign: true }],
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      // Protocols and terminals are made of control characters.
      'no-control-regex': 'off',
    },
  },
  { files: ['**/*.js', '**/*.cjs'], languageOptions: { sourceType: 'commonjs' } },
  {
    // Old Nodes must be able to parse it, to say that they are too old.
    files: ['tools/probe/agent/gyre-agent.js'],
    languageOptions: { ecmaVersion: 2015 },
    rules: { 'no-unused-vars': ['error', { caughtErrors: 'none' }] },
  },
  {
    files: ['tools/page/*.js'],
    languageOptions: { sourceType: 'script', globals: globals.browser },
  },
  {
    files: ['engine/patches/*'],
    languageOptions: {
      globals: { same: 'readonly', setTimeZone: 'readonly', thrown: 'readonly', gc: 'readonly' },
    },
  },
  { files: ['**/*.spec.js'], languageOptions: { globals: globals.mocha } },
  {
    // Cases do odd things on purpose, to see what Node makes of them.
    files: ['test/cases/**', 'engine/patches/*'],
    rules: {
      eqeqeq: 'off',
      'no-empty': 'off',
      'no-sparse-arrays': 'off',
      'no-unsafe-finally': 'off',
      'no-unused-vars': ['error', { args: 'none', caughtErrors: 'none', ignoreRestSiblings: true }],
      'require-yield': 'off',
    },
  },
];
