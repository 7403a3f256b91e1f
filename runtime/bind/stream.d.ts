// TCP sockets, pipes and terminals. A number returned as `Status` is 0 or a negative libuv error.

type Status = number;

/** 0: the kernel took everything. 1: `onflush` follows. Below 0: a libuv error. */
type WriteStatus = number;

export type StreamKind = 'tcp' | 'pipe' | 'ipc' | 'tty';

export interface Address {
  address: string;
  family: 'IPv4' | 'IPv6';
  port: number;
}

/** Stays alive until it is closed. Every `on…` member is called with the handle as `this`. */
export class StreamHandle {
  /** An 'ipc' pipe can carry handles. A 'tty' is made by `openTerminal`. */
  constructor(kind: 'tcp' | 'pipe' | 'ipc');

  /** The Socket or Server that uses this handle. */
  owner: object | undefined;
  /** Gets a byte count in place of a chunk after `readInto`. */
  onread: (chunk: Buffer | number) => void;
  /** Reading has stopped for good: UV_EOF, or an error. */
  onreadend: (status: Status) => void;
  /** The write queue is empty, or a queued write failed. */
  onflush: (status: Status) => void;
  onconnection: (status: Status, connection?: StreamHandle) => void;

  readonly kind: StreamKind;
  /** Negative if there is no descriptor. */
  readonly fd: number;
  readonly bytesRead: number;
  /** Includes bytes still queued. */
  readonly bytesWritten: number;
  readonly writeQueueSize: number;
  /** True while incoming bytes go to a C reader or to the buffer given to `readInto`. */
  readonly diverted: boolean;
  /** Time since bytes last moved either way, whoever moved them. */
  idleMs(): number;

  open(fd: number): Status;
  /** `flags` are those of uv_tcp_bind. A pipe takes only a path. */
  bind(address: string, port?: number, flags?: number): Status;
  listen(backlog: number): Status;
  /** For a pipe, `address` is the path and `port` is ignored. */
  connect(address: string, port: number, done: (status: Status) => void): Status;
  chmod(readableAll: boolean, writableAll: boolean): Status;

  /** Both may be called in any state. */
  readStart(): Status;
  readStop(): Status;
  /** Later reads fill `buffer` rather than new chunks. */
  readInto(buffer: Uint8Array): void;
  /** The oldest handle that came over an 'ipc' pipe and has not been taken. */
  takeHandle(): StreamHandle | import('./udp').UdpHandle | undefined;

  /** Strings go as UTF-8. An empty write waits for the queue like any other. */
  write(data: string | ArrayBufferView): WriteStatus;
  writev(parts: (string | ArrayBufferView)[]): WriteStatus;
  /** Sends `handle` along with the first byte of `data`, over an 'ipc' pipe. */
  writeWithHandle(data: string | ArrayBufferView, handle: object): WriteStatus;
  shutdown(done: (status: Status) => void): Status;

  getsockname(): Address | Status;
  getpeername(): Address | Status;
  setNoDelay(enable: boolean): Status;
  setKeepAlive(
    enable: boolean,
    delaySeconds: number,
    intervalSeconds?: number,
    count?: number,
  ): Status;
  setTypeOfService(value: number): Status;
  /** The value, or a negative error. */
  getTypeOfService(): number;
  setBlocking(enable: boolean): Status;
  setRawMode(enable: boolean): Status;
  getWindowSize(): [columns: number, rows: number] | Status;

  ref(): void;
  unref(): void;
  hasRef(): boolean;
  close(done?: () => void): void;
  /** Makes `close` end a TCP connection with RST. */
  resetOnClose(): Status;
}

export function openTerminal(fd: number): StreamHandle | Status;
export function descriptorKind(fd: number): 'tcp' | 'pipe' | 'tty' | 'udp' | 'file' | 'unknown';

export const UV_EOF: number;
export const UV_TCP_IPV6ONLY: number;
export const UV_TCP_REUSEPORT: number;
