'use strict';

const ANY_KIND_OF_SOURCE = {
  ecmaVersion: 'latest',
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
  checkPrivateFields: false,
};

/**
 * Makes a full parse, which is slow, and so is for sources that the engine has refused.
 * @param {string} source
 * @param {(parser: any, replace: (node: { start: number, end: number }, text: string) => void) => void} hook
 */
function rewriteByParsing(source, hook) {
  const parser = Reflect.construct(require('acorn').Parser, [ANY_KIND_OF_SOURCE, source]);
  let result = '';
  let copied = 0;
  hook(parser, ({ start, end }, text) => {
    result += source.slice(copied, start) + text;
    copied = end;
  });
  try {
    parser.parse();
  } catch {
    // The engine reports the mistake, once what comes before it is mended.
  }
  return result + source.slice(copied);
}

module.exports = { rewriteByParsing };
