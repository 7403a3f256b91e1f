'use strict';

/** Bits of colour, by the value of FORCE_COLOR. */
const FORCED_DEPTHS = new Map([
  ['', 4],
  ['true', 4],
  ['1', 4],
  ['2', 8],
  ['3', 24],
]);

/**
 * The first test that an environment meets gives its bits of colour.
 * @type {[depth: number, applies: (env: NodeJS.ProcessEnv) => unknown][]}
 */
const EVIDENCE = [
  [1, (env) => env.NO_COLOR || env.NODE_DISABLE_COLORS || env.TERM === 'dumb'],
  [24, (env) => env.TMUX],
  [24, (env) => 'CI' in env && (env.GITHUB_ACTIONS || env.GITEA_ACTIONS || env.CIRCLECI)],
  [8, (env) => 'CI' in env && (env.GITLAB_CI || env.TRAVIS || env.BUILDKITE || env.DRONE)],
  [1, (env) => 'CI' in env],
  [24, (env) => env.COLORTERM === 'truecolor' || env.COLORTERM === '24bit'],
  [24, (env) => /truecolor|^xterm-kitty$|^mosh$|^terminator$/.test(env.TERM ?? '')],
  [8, (env) => env.TERM?.startsWith('xterm-256')],
  [
    4,
    (env) =>
      /ansi|color|linux|direct|^(rxvt|screen|xterm|vt100|vt220|putty|st$)/i.test(env.TERM ?? ''),
  ],
  [4, (env) => env.COLORTERM],
];

/** @param {NodeJS.ProcessEnv} env */
function colorDepth(env) {
  if (env.FORCE_COLOR !== undefined) return FORCED_DEPTHS.get(env.FORCE_COLOR) ?? 1;
  return EVIDENCE.find(([, applies]) => applies(env))?.[0] ?? 1;
}

module.exports = { colorDepth };
