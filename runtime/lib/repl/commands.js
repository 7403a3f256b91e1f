'use strict';

// The commands that start with a dot.

/** @typedef {import('./server').REPLServer} Server */
/** @typedef {{ help?: string, action(this: Server, argument: string): void }} Command */

/** @this {Server} */
function abandon() {
  this.clearBufferedCommand();
  this.displayPrompt();
}

/** @type {Record<string, Command>} */
module.exports = {
  break: { help: 'Abandon the expression being typed', action: abandon },
  clear: {
    help: 'Abandon it, and reset a context that is not the global one',
    action() {
      if (!this.useGlobal) this.resetContext();
      abandon.call(this);
    },
  },
  exit: {
    help: 'Leave the REPL',
    action() {
      this.close();
    },
  },
  help: {
    help: 'List these commands',
    action() {
      const rows = Object.entries(this.commands).map(
        ([name, { help = '' }]) => `.${name.padEnd(9)}${help}`,
      );
      this.print(
        `${rows.sort().join('\n')}\n\nCtrl+C abandons the expression; Ctrl+D leaves the REPL`,
      );
      this.displayPrompt();
    },
  },
  load: {
    help: 'Run a file in this session',
    action(file) {
      this.run(require('../fs').readFileSync(file, 'utf8').toString());
    },
  },
  save: {
    help: "Write this session's input to a file",
    action(file) {
      require('../fs').writeFileSync(file, this.lines.join(''));
      this.print(`Session saved to: ${file}`);
      this.displayPrompt();
    },
  },
};
