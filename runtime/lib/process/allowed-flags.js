'use strict';

// `process.allowedNodeEnvironmentFlags`: a set that cannot change, and knows each option's spellings.

const { ONLY_ON_COMMAND_LINE, OPTIONS, WITHOUT_EFFECT } = require('../main/option-table');

/** @extends {Set<string>} */
class AllowedFlags extends Set {
  constructor() {
    super();
    for (const [name, short] of OPTIONS.filter(([name]) => !ONLY_ON_COMMAND_LINE.test(name))) {
      super.add(name);
      if (short) super.add(short);
    }
    for (const name of WITHOUT_EFFECT) super.add(name.replace('=', ''));
  }

  /** @param {unknown} flag */
  has(flag) {
    if (typeof flag !== 'string') return false;
    const name = flag.replaceAll('_', '-');
    if (name[0] === '-') return super.has(name.split('=')[0]);
    return super.has(`--${name}`) || super.has(`-${name}`);
  }

  add() {
    return this;
  }

  delete() {
    return false;
  }

  clear() {}
}

module.exports = { allowedNodeEnvironmentFlags: Object.freeze(new AllowedFlags()) };
