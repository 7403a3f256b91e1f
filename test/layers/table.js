'use strict';

// What each folder may depend on. Every row names only rows above it, so the lowest comes first.

/**
 * @typedef {object} Layer
 * @property {string} path A folder, or a file. A file belongs to the longest path that holds it.
 * @property {string[]} [above] Lower layers: it may use them, and whatever they may use.
 * @property {string[]} [sees] Paths that it may use without what lies behind them.
 */

/** @type {Layer[]} */
const LAYERS = [
  { path: 'include' },

  { path: 'src/base', above: ['include'] },
  { path: 'src/os', above: ['src/base'] },
  { path: 'src/poller', above: ['src/os'] },
  { path: 'src/loop', above: ['src/poller'] },
  { path: 'src/pool', above: ['src/loop'] },
  { path: 'src/net', above: ['src/pool'] },
  { path: 'src/fs', above: ['src/pool'] },
  { path: 'src/process', above: ['src/net'] }, // a child's pipes are streams
  { path: 'src/record', above: ['src/fs', 'src/process'] },
  { path: 'src', above: ['src/record'] },

  { path: 'engine' },

  { path: 'runtime/core', sees: ['include', 'engine/include'] },
  { path: 'runtime/bind', above: ['runtime/core'] },
  { path: 'runtime/lib', sees: ['runtime/bind'] },
  { path: 'runtime/embed', sees: ['engine/include'] },
  { path: 'runtime', above: ['runtime/bind'] },

  { path: 'tools/interpose.h' },
  { path: 'tools/errors.js' },
  { path: 'tools/words.js' },
  { path: 'tools/arguments.js', above: ['tools/errors.js'] },
  { path: 'tools/clock', above: ['src/os', 'tools/interpose.h'] },
  { path: 'tools/schedule', above: ['src', 'tools/clock'] },
  { path: 'tools/probe', above: ['tools/schedule', 'runtime'] },
  { path: 'tools/record', above: ['tools/errors.js'] },
  { path: 'tools/page' },
  { path: 'tools/steps', above: ['tools/record', 'tools/page', 'tools/words.js'] },
  {
    path: 'tools/launch',
    above: ['tools/probe', 'tools/record', 'tools/words.js', 'tools/arguments.js'],
  },
  { path: 'tools/explore', above: ['tools/launch'] },
  { path: 'tools/trace', above: ['tools/explore', 'tools/steps'] }, // --schedule replays
  { path: 'tools/explain', above: ['tools/trace'] }, // --html writes its page
  { path: 'tools/top', above: ['tools/trace'] },
  { path: 'tools/main.js', above: ['tools/explain', 'tools/top'] },

  { path: 'cli/preload', above: ['tools/schedule'] },
  { path: 'cli', above: ['cli/preload', 'tools/launch'] },
];

/** Files that only their own folder may require, and what others use in their place. */
const PRIVATE = {
  'runtime/lib/stream/readable.js': 'classes.js',
  'runtime/lib/stream/duplex.js': 'classes.js',
  'runtime/lib/stream/transform.js': 'classes.js',
};

/** The dependencies that lead to no tracked file, by the file that has them. */
const UNTRACKED = {
  // Written by the build.
  'engine/engine.c': 'additions.inc',
  'cli/preload/libuv.c': 'functions.h',
  'cli/npm/gyre.js': "path.join(folder, 'lib/gyre/exec.node')",
  // Whichever of Node's modules the program asks for.
  'runtime/lib/module/builtins.js': 'id',
};

module.exports = { LAYERS, PRIVATE, UNTRACKED };
