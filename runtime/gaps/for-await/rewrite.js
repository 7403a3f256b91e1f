'use strict';

// When a `for await` loop is left early, the engine calls the iterator's `return()` but does not
// wait for it, and loses its rejection. So each loop is given a stand-in iterator that only notes
// the exit, inside a `try` whose `finally` does the real work. Line numbers do not change.

const BEFORE = '{let $$iterator,$$left,$$threw;try{';
const ADAPTER =
  ' (($$source)=>{const open=$$source?.[Symbol.asyncIterator];return open==null?$$source:' +
  '{[Symbol.asyncIterator](){$$iterator=open.call($$source);return{' +
  'next:$$iterator.next.bind($$iterator),return(){$$left=true;return{}}}}}})(';
const AFTER =
  '}catch(error){$$threw=true;throw error}finally{if($$left&&$$iterator.return!=null)try{' +
  'const result=await $$iterator.return();' +
  'if(Object(result)!==result)throw new TypeError("Iterator result is not an object")' +
  '}catch(error){if(!$$threw)throw error}}}';

const IN_ASYNC_GENERATOR = 2 | 4 | 8; // acorn's scope flags

/**
 * @param {string} source
 * @param {number} offset
 * @returns {number} Where the statement there ends, or 0 if it is malformed.
 */
function endOfStatement(source, offset) {
  const options = {
    ecmaVersion: 'latest',
    allowSuperOutsideMethod: true,
    checkPrivateFields: false,
  };
  const parser = Reflect.construct(require('acorn').Parser, [options, source.slice(offset)]);
  // The loops and labels that `break` may name lie outside the statement.
  const { raise } = parser;
  parser.raise = (/** @type {number} */ at, /** @type {string} */ message) =>
    message.startsWith('Unsyntactic') || raise.call(parser, at, message);
  try {
    parser.enterScope(IN_ASYNC_GENERATOR);
    parser.nextToken();
    return offset + parser.parseStatement('for').end;
  } catch {
    return 0;
  }
}

/** @param {string} source */
function awaitLoopExits(source) {
  /** @type {[offset: number, text: string][]} */
  const insertions = [];
  for (const loop of require('../source/loops').findLoops(source)) {
    if (!loop.awaits) continue;
    const end = loop.end || endOfStatement(source, loop.headEnd + 1);
    if (end === 0 || source.endsWith(BEFORE, loop.start)) continue;
    insertions.push(
      [loop.start, BEFORE],
      [loop.afterOf, ADAPTER],
      [loop.headEnd, ')'],
      [end, AFTER],
    );
  }
  let result = '';
  let copied = 0;
  for (const [offset, text] of insertions.sort((a, b) => a[0] - b[0])) {
    result += source.slice(copied, offset) + text;
    copied = offset;
  }
  return result + source.slice(copied);
}

module.exports = { awaitLoopExits };
