'use strict';

// Globals: PerformanceResourceTiming

// The entries that an HTTP client, such as undici, reports through `markResourceTiming`.

const { illegalConstructor } = require('../internal/errors');
const { PerformanceEntry, publish } = require('./timeline');

// The standard's guess at the size of a response's head.
const HEAD_BYTES = 300;

/** The entries that are kept; observers hear of all. */
let capacity = 250;

class PerformanceResourceTiming extends PerformanceEntry {
  /**
   * @param {string} url
   * @param {Record<string, any>} timing The Fetch standard's "fetch timing info".
   */
  constructor(url, timing) {
    if (timing === undefined) throw illegalConstructor();
    super(url, 'resource', timing.startTime, timing.endTime - timing.startTime);
    Reflect.deleteProperty(this, 'detail');
    const connection = timing.finalConnectionTimingInfo;
    Object.assign(this, {
      nextHopProtocol: connection?.ALPNNegotiatedProtocol,
      workerStart: timing.finalServiceWorkerStartTime,
      redirectStart: timing.redirectStartTime,
      redirectEnd: timing.redirectEndTime,
      fetchStart: timing.postRedirectStartTime,
      domainLookupStart: connection?.domainLookupStartTime,
      domainLookupEnd: connection?.domainLookupEndTime,
      connectStart: connection?.connectionStartTime,
      connectEnd: connection?.connectionEndTime,
      secureConnectionStart: connection?.secureConnectionStartTime,
      requestStart: timing.finalNetworkRequestStartTime,
      responseStart: timing.finalNetworkResponseStartTime,
      responseEnd: timing.endTime,
      encodedBodySize: timing.encodedBodySize,
      decodedBodySize: timing.decodedBodySize,
    });
  }
}

/**
 * @param {Record<string, any>} timing
 * @param {string} url
 * @param {string} initiatorType
 * @param {unknown} _global
 * @param {string} cacheMode
 * @param {unknown} _body
 * @param {number} responseStatus
 * @param {string} [deliveryType]
 */
function markResourceTiming(
  timing,
  url,
  initiatorType,
  _global,
  cacheMode,
  _body,
  responseStatus,
  deliveryType = '',
) {
  const entry = new PerformanceResourceTiming(url, timing);
  const transferSize = cacheMode === 'local' ? 0 : timing.encodedBodySize + HEAD_BYTES;
  Object.assign(entry, { initiatorType, transferSize, deliveryType, responseStatus });
  return publish(entry, capacity);
}

module.exports = {
  PerformanceResourceTiming,
  markResourceTiming,
  setResourceTimingBufferSize: (/** @type {number} */ size) => void (capacity = size >>> 0),
};
