'use strict';
// Globals: WebSocket

const { queueMicrotask, setTimeout } = require('../../bind/timers');
const { webInterface } = require('../internal/define');
const { missingArgs } = require('../internal/errors');
const events = require('../web/event');
const { EventTarget, defineEventHandler } = require('../web/event-target');

const frames = () => require('./frames');

/** @type {(event: string, message: unknown) => void} */
const publish = (event, message) =>
  require('../diagnostics_channel').channel(`undici:websocket:${event}`).publish(message);

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const { CONNECTING, OPEN, CLOSING, CLOSED } = STATES;
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const MAX_REASON_BYTES = 123;
/** How long the server may take over its half of the closing handshake. */
const CLOSE_LIMIT_MS = 30_000;

/** @param {unknown} text */
function parseAddress(text) {
  const url = URL.parse(`${text}`);
  if (!url) throw new DOMException('Invalid URL', 'SyntaxError');
  url.protocol = url.protocol.replace(/^http/, 'ws');
  if (!/^wss?:$/.test(url.protocol))
    throw new DOMException('expected a ws: or wss: url', 'SyntaxError');
  if (url.href.includes('#')) throw new DOMException('Got fragment', 'SyntaxError');
  return url;
}

/** @type {(code?: number, reason?: string) => Buffer} */
function closePayload(code, reason = '') {
  const number = code ?? (reason ? 1000 : undefined);
  if (number === undefined) return Buffer.alloc(0);
  return Buffer.concat([Uint8Array.of(number >> 8, number), Buffer.from(reason)]);
}

class WebSocket extends EventTarget {
  #url;
  #state = CONNECTING;
  #protocol = '';
  #binaryType = 'blob';
  #bufferedAmount = 0;
  #callOff;
  /** @type {import('node:net').Socket | undefined} */ #socket;
  /** @type {Promise<void> | undefined} Set while frames wait behind a Blob. */ #queue;
  /** @type {{ code: number, reason: string } | undefined} From the server's close frame. */ #farewell;
  /** @type {Error | undefined} */ #error;

  /**
   * @param {string | URL} url
   * @param {any} [given] Protocols, or an object with `protocols` and `headers`.
   */
  constructor(url, given = []) {
    super();
    const init =
      typeof given === 'object' && !(Symbol.iterator in Object(given))
        ? { ...given }
        : { protocols: given };
    const protocols =
      typeof init.protocols === 'string'
        ? [init.protocols]
        : [...(init.protocols ?? [])].map(String);
    this.#url = parseAddress(url);
    const distinct = new Set(protocols.map((name) => name.toLowerCase()));
    if (distinct.size < protocols.length || !protocols.every((name) => TOKEN.test(name)))
      throw new DOMException('Invalid Sec-WebSocket-Protocol value', 'SyntaxError');
    const { handshake } = require('./handshake');
    this.#callOff = handshake(this.#url, protocols, init, (error, opened) => {
      if (opened) return this.#open(opened);
      this.#error ??= error ?? undefined;
      this.#closed();
    });
  }

  get url() {
    return this.#url.href;
  }
  get readyState() {
    return this.#state;
  }
  get protocol() {
    return this.#protocol;
  }
  get extensions() {
    return '';
  }
  get bufferedAmount() {
    return this.#bufferedAmount;
  }
  get binaryType() {
    return this.#binaryType;
  }
  set binaryType(type) {
    this.#binaryType = type === 'arraybuffer' ? type : 'blob';
  }

  /** @param {unknown} data */
  send(data) {
    if (arguments.length === 0) throw missingArgs('data');
    if (this.#state === CONNECTING)
      throw new DOMException('Sent before connected.', 'InvalidStateError');
    if (this.#state !== OPEN) return;
    const { text, binary } = frames().OPCODES;
    if (ArrayBuffer.isView(data))
      this.#write(binary, new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    else if (data instanceof ArrayBuffer) this.#write(binary, new Uint8Array(data));
    else if (data instanceof Blob) this.#write(binary, data);
    else this.#write(text, Buffer.from(`${data}`));
  }

  /** @type {(code?: number, reason?: string) => void} */
  close(code = undefined, reason = '') {
    if (code !== undefined && Number(code) !== 1000 && !(code >= 3000 && code <= 4999))
      throw new DOMException('invalid code', 'InvalidAccessError');
    if (Buffer.byteLength(`${reason}`) > MAX_REASON_BYTES)
      throw new DOMException(`Reason must be at most ${MAX_REASON_BYTES} bytes`, 'SyntaxError');
    if (this.#state !== CONNECTING) return this.#startClosing(code, `${reason}`);
    this.#state = CLOSING;
    this.#error = new Error('Connection was closed before it was established.');
    this.#callOff();
  }

  /** @param {import('./handshake').Opened} opened */
  #open({ socket, protocol }) {
    const reader = new (frames().FrameReader)();
    this.#socket = socket;
    this.#protocol = protocol;
    this.#state = OPEN;
    /** @param {Buffer} chunk */
    const receive = (chunk) => {
      if (this.#farewell || this.#error) return;
      try {
        for (const [opcode, payload] of reader.read(chunk))
          if (!this.#farewell) this.#take(opcode, payload);
      } catch (error) {
        this.#error = error;
        this.#startClosing(error.closeCode ?? 1011);
        socket.destroySoon();
      }
    };
    socket.on('error', (error) => (this.#error ??= error)).on('close', () => this.#closed());
    socket.on('error', (error) => publish('socket_error', error)).on('end', () => socket.end());
    publish('open', {
      address: socket.address?.(),
      protocol: protocol || null,
      extensions: null,
      websocket: this,
    });
    this.dispatchEvent(new events.Event('open'));
    // Code that awaits 'open' gets to listen before the first message.
    queueMicrotask(() => process.nextTick(() => socket.on('data', receive)));
  }

  /** @type {(opcode: number, payload: Buffer) => void} */
  #take(opcode, payload) {
    const { OPCODES, readClose } = frames();
    if (opcode === OPCODES.close) {
      const { code, reason } = (this.#farewell = readClose(payload));
      return this.#startClosing(code === 1005 ? undefined : code, reason);
    }
    if (opcode > OPCODES.close)
      publish(opcode === OPCODES.ping ? 'ping' : 'pong', { payload, websocket: this });
    if (this.#state !== OPEN || opcode === OPCODES.pong) return;
    if (opcode === OPCODES.ping) return this.#write(OPCODES.pong, payload);
    const binary = () =>
      this.#binaryType === 'blob'
        ? new Blob([/** @type {Buffer<ArrayBuffer>} */ (payload)])
        : new Uint8Array(payload).buffer;
    const data = opcode === OPCODES.text ? payload.toString() : binary();
    this.dispatchEvent(new events.MessageEvent('message', { data, origin: this.#url.origin }));
  }

  /** @type {(opcode: number, payload: Uint8Array | Blob) => void} */
  #write(opcode, payload) {
    const { OPCODES, encodeFrame } = frames();
    const isReady = ArrayBuffer.isView(payload);
    const size = opcode >= OPCODES.close ? 0 : isReady ? payload.length : payload.size;
    this.#bufferedAmount += size;
    const frame = isReady
      ? encodeFrame(opcode, payload)
      : payload.bytes().then((bytes) => encodeFrame(opcode, bytes));
    /** @param {Buffer} bytes */
    const put = (bytes) =>
      void (
        this.#socket?.writable && this.#socket.write(bytes, () => (this.#bufferedAmount -= size))
      );
    if (Buffer.isBuffer(frame) && !this.#queue) return put(frame);
    const queue = Promise.all([frame, this.#queue]).then(
      ([bytes]) => {
        put(bytes);
        if (this.#queue === queue) this.#queue = undefined;
      },
      (error) => void this.#socket?.destroy(error),
    );
    this.#queue = queue;
  }

  /** @type {(code?: number, reason?: string) => void} */
  #startClosing(code, reason) {
    if (this.#state !== OPEN) return;
    this.#state = CLOSING;
    this.#write(frames().OPCODES.close, closePayload(code, reason));
    const timer = setTimeout(() => this.#socket?.destroy(), CLOSE_LIMIT_MS).unref();
    this.#socket?.once('close', () => timer.close());
  }

  #closed() {
    if (this.#state === CLOSED) return;
    this.#state = CLOSED;
    const farewell = this.#farewell;
    if (!farewell) {
      const message = this.#error?.message ?? 'The connection ended without a close frame';
      const error = new TypeError(message, { cause: this.#error });
      this.dispatchEvent(new events.ErrorEvent('error', { message, error }));
    }
    this.dispatchEvent(
      new events.CloseEvent('close', { code: 1006, ...farewell, wasClean: Boolean(farewell) }),
    );
    publish('close', { websocket: this, code: 1006, reason: '', ...farewell });
  }
}

webInterface(WebSocket);
for (const type of ['open', 'message', 'error', 'close']) defineEventHandler(WebSocket, type);
for (const [name, value] of Object.entries(STATES))
  for (const owner of [WebSocket, WebSocket.prototype])
    Object.defineProperty(owner, name, { value, enumerable: true });

module.exports = { WebSocket };
