'use strict';
// compose(): a pipeline that is itself a stream.

const { invalidArgValue, missingArgs } = require('../internal/errors');
const { duplexFrom } = require('./duplex-from');
const { createFacade } = require('./facade');
const { runPipeline } = require('./pipeline');
const status = require('./status');

/** @param {import('./state').Streamish[]} parts */
function compose(...parts) {
  if (parts.length === 0) throw missingArgs('streams');
  if (parts.length === 1) return duplexFrom(parts[0], 'body');

  const last = parts.length - 1;
  const stages = parts.map((part, index) => {
    const name = `streams[${index}]`;
    const isInner = index > 0 && index < last;
    if (isInner && typeof part === 'function') return part;
    const stream = status.isNodeStream(part) ? part : duplexFrom(part, name);
    if (index < last && !status.isReadable(stream)) {
      throw invalidArgValue(name, part, 'must be readable');
    }
    if (index > 0 && !status.isWritable(stream)) {
      throw invalidArgValue(name, part, 'must be writable');
    }
    return stream;
  });

  const facade = createFacade(stages[0], stages[last], stages[last]);
  const isClosedCircuit = !facade.readable && !facade.writable;
  runPipeline(stages, (error) => (error || isClosedCircuit) && facade.destroy(error), {});
  return facade;
}

module.exports = { compose };
