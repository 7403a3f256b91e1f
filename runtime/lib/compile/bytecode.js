'use strict';

// Compiles a program's modules as the loader will, without running them.

const { finishPack, startPack } = require('../../bind/cache');
const { EsModule } = require('../../bind/loader');
const { compileCommonJs } = require('../module/compile');
const { commonJsFacade } = require('../module/facades');
const { detectFormat } = require('../module/graph');
const { readJavaScript } = require('../module/packages');
const { toFileUrl } = require('../module/paths');

/**
 * @param {import('./collector').Collector} collector
 * @returns {Buffer} Entries for the code cache.
 */
function bytecodeOf({ modules, imported, notes }) {
  startPack();
  for (const [file, isGuess] of [...modules].sort()) {
    try {
      const source = readJavaScript(file);
      if (detectFormat(file) === 'module') {
        new EsModule(source, toFileUrl(file));
      } else {
        compileCommonJs(source, file);
        if (imported.has(file)) commonJsFacade(file, true);
      }
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      if (!isGuess) notes.cannotParse(file, error);
    }
  }
  return finishPack();
}

module.exports = { bytecodeOf };
