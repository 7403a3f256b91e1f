// Events, signals, text codecs, blobs, cloning and message ports.
const { getEventListeners, once } = require('node:events');
const { codeOf, showAsync } = require('./fixtures/show');

const hex = (text) => Buffer.from(text, 'hex');
const decodeInParts = (decoder, ...parts) => [
  ...parts.map((part) => decoder.decode(hex(part), { stream: true })),
  decoder.decode(),
];
function logged(run) {
  return async () => {
    const log = [];
    await run((entry) => () => void log.push(entry), log);
    return log;
  };
}

showAsync(
  logged((note, log) => {
    const target = new EventTarget();
    const controller = new AbortController();
    const twice = note('twice');
    target.addEventListener('a', twice);
    target.addEventListener('a', twice);
    target.addEventListener('a', note('once'), { once: true });
    target.addEventListener('a', note('signal'), { signal: controller.signal });
    target.addEventListener('a', {
      handleEvent(event) {
        log.push([event.target === target, event.detail]);
        event.preventDefault();
        if (event.detail) event.stopImmediatePropagation();
      },
    });
    target.addEventListener('a', note('last'));
    log.push(target.dispatchEvent(new Event('a')));
    controller.abort();
    log.push(
      target.dispatchEvent(new CustomEvent('a', { cancelable: true, detail: 1 })),
      getEventListeners(target, 'a').length,
    );
  }),
  logged(async (note, log) => {
    const target = new EventTarget();
    target.addEventListener('a', (event) => target.dispatchEvent(event));
    target.addEventListener('a', note('still called'));
    target.dispatchEvent(new Event('a'));
    log.push((await once(process, 'uncaughtException'))[0].code);
  }),
  () => new Event(),
  () => new EventTarget().dispatchEvent({}),
  () => new EventTarget().addEventListener('a', 1),
  () => new AbortSignal(),
  () => AbortSignal.abort().throwIfAborted(),
  codeOf(() => AbortSignal.any([1])),
  () => AbortSignal.timeout(-1),
  logged((note, log) => {
    const controller = new AbortController();
    AbortSignal.any([AbortSignal.any([controller.signal])]).onabort = (event) =>
      log.push(['follower', event.target.reason, event.isTrusted]);
    controller.signal.onabort = note('replaced');
    controller.signal.addEventListener('abort', note('listener'));
    controller.signal.onabort = note('handler');
    controller.abort('why');
    controller.abort('again');
    log.push(controller, AbortSignal.any([controller.signal]).reason);
  }),
  async () => {
    const alive = setTimeout(() => {}, 9999);
    const signal = AbortSignal.timeout(1);
    await once(signal, 'abort');
    clearTimeout(alive);
    throw signal.reason;
  },
  () => {
    const e = new DOMException('m', { name: 'NotFoundError', cause: 1 });
    return [
      `${e}`,
      e.code,
      e.cause,
      e instanceof Error,
      Object.keys(e),
      DOMException.TIMEOUT_ERR,
      new DOMException().name,
      e.stack.split('\n')[0],
    ];
  },
  () => [
    new TextEncoder().encode('é\ud800'),
    new TextEncoder().encode(),
    new TextEncoder().encodeInto('a😀€', new Uint8Array(6)),
  ],
  () => [
    decodeInParts(new TextDecoder(), 'ef', 'bbbfe2', '82acefbbbf', 'eda0', 'f09f'),
    new TextDecoder('UTF8', { ignoreBOM: true }).decode(hex('efbbbf')).length,
    new TextDecoder().decode(Uint8Array.of(97).buffer),
  ],
  () =>
    [
      ['utf-16le', 'fffe61003d', 'd800de'],
      ['utf-16be', '0061'],
      ['latin1', '80e9'],
      ['shift_jis', '82', 'a0'],
      ['koi8-r', 'c1'],
    ].map(([label, ...parts]) => [
      new TextDecoder(label).encoding,
      decodeInParts(new TextDecoder(label), ...parts).join(''),
    ]),
  () => new TextDecoder('nope'),
  () => new TextDecoder('utf-8', { fatal: true }).decode(hex('ff')),
  () => new TextDecoder().decode('text'),
  async () => {
    const blob = new Blob(['é', hex('61'), new Blob(['bc']), 1], { type: 'Text/Plain' });
    return [
      blob,
      await blob.text(),
      await blob.slice(-3, -1).bytes(),
      await Array.fromAsync(new Blob(['s']).stream()),
      new File([], 'n', { lastModified: 5 }),
    ];
  },
  () => new Blob('text'),
  () => {
    const bytes = Uint8Array.of(1, 2);
    const value = {
      date: new Date(0),
      pattern: /a/gi,
      map: new Map([[1n, new Set([1])]]),
      sparse: [1, , 3],
      bytes,
      part: bytes.subarray(1),
      box: Object('s'),
      instance: new (class A {
        get a() {
          return 1;
        }
        b = 2;
      })(),
      blob: new Blob(['a']),
    };
    value.self = value;
    const copy = structuredClone(value);
    return [copy, copy.bytes.buffer === copy.part.buffer, copy.bytes.buffer !== bytes.buffer];
  },
  () => {
    const copy = structuredClone(Object.assign(new RangeError('m', { cause: [1] }), { lost: 1 }));
    return [copy instanceof RangeError, copy.message, copy.cause, copy.lost];
  },
  () => {
    const memory = new ArrayBuffer(2);
    return [structuredClone({ memory }, { transfer: [memory] }).memory.byteLength, memory.detached];
  },
  ...[() => 1, Symbol('s'), new WeakMap(), Promise.resolve(), new URL('a:b')].map(
    (value) => () => structuredClone({ value }),
  ),
  logged(async (note, log) => {
    const { port1, port2 } = new MessageChannel();
    port2.onmessage = ({ data }) => {
      log.push(data);
      process.nextTick(note('tick'));
    };
    port1.postMessage({ a: 1 });
    port1.postMessage(2);
    port1.close();
    log.push('posted');
    await once(port2, 'close');
  }),
);
