// UDP sockets. A number returned as `Status` is 0 or a negative libuv error.

import type { Address } from './stream';

type Status = number;

/** Stays alive until it is closed. */
export class UdpHandle {
  constructor();

  open(fd: number): Status;
  /** `flags` are those of uv_udp_bind. */
  bind(address: string, port: number, flags: number): Status;
  connect(address: string, port: number): Status;
  disconnect(): Status;
  getsockname(): Address | Status;
  getpeername(): Address | Status;

  /** The listener gets a libuv error, or a datagram and its sender. */
  receive(listener: (message: Buffer | Status, sender: Address) => void): Status;
  /**
   * Sends one datagram, to the peer if `address` is undefined. Returns 0 if the kernel took it and
   * 1 if `done` follows; otherwise a libuv error.
   */
  send(
    message: ArrayBufferView,
    address: string | undefined,
    port: number,
    done: (status: Status) => void,
  ): number;
  sendQueue(): [bytes: number, datagrams: number];

  setBroadcast(enable: 0 | 1): Status;
  setTTL(hops: number): Status;
  setMulticastTTL(hops: number): Status;
  setMulticastLoopback(enable: 0 | 1): Status;
  setMulticastInterface(address: string): Status;
  setMembership(join: boolean, group: string, local?: string, source?: string): Status;
  /** Sets the size unless `bytes` is 0. Returns the size, or a libuv error. */
  bufferSize(forReceiving: boolean, bytes: number): number;

  ref(): void;
  unref(): void;
  hasRef(): boolean;
  close(done?: () => void): void;
}

export const UV_UDP_IPV6ONLY: number;
export const UV_UDP_REUSEADDR: number;
export const UV_UDP_REUSEPORT: number;
