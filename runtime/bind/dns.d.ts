// Names and addresses: the system's resolver on the pool, and DNS queries through c-ares.

type Status = number;

export function getaddrinfo(
  host: string,
  family: number,
  hints: number,
  done: (status: Status, addresses: string[]) => void,
): Status;

export function getnameinfo(
  address: string,
  port: number,
  done: (status: Status, host: string, service: string) => void,
): Status;

export class Channel {
  /** A `timeoutMs` of -1 leaves the system's. */
  constructor(timeoutMs: number, tries: number);
  /** `done` may be called at once. It gets the whole answer, or an error code such as 'ENODATA'. */
  query(name: string, type: number, done: (answer: Buffer | string) => void): void;
  /** Retries or fails the queries that are overdue, and returns the time until the next is. */
  expire(): number;
  cancel(): void;
  getServers(): [address: string, port: number][];
  /** Throws nothing for addresses that were checked. False if queries are under way. */
  setServers(servers: [address: string, port: number][]): boolean;
  setLocalAddress(address: string): void;
}

export const AI_ADDRCONFIG: number;
export const AI_ALL: number;
export const AI_V4MAPPED: number;
