// Values in a form that any thread can read, and the ports that carry them.

/** `shell` is what it takes to make the value. `contents` may refer back to it, and are added after. */
export type Description = [kind: string, shell?: unknown, contents?: unknown];

export class Message {
  /**
   * `describe` is asked about whatever is not a simple primitive, an array, a Port or, unless
   * `asksAlways`, a plain object. If it gives nothing, the value's bytes or else its properties are
   * taken. The Ports in the value close, and move into the message.
   */
  constructor(
    value: unknown,
    describe: (value: any) => Description | undefined,
    asksAlways: boolean,
  );
  /** Once only. `fill` is skipped where there are no contents. */
  read(
    create: (kind: string, shell: any) => unknown,
    fill: (kind: string, value: any, contents: any) => void,
  ): any;
}

/** It starts stopped and unref'd. Once it is closing, its own methods give undefined. */
export interface Port {
  listen(onMessage: (message: Message) => void, onClose: () => void): void;
  /** False if the message carries the port that it is for, which closes the channel. */
  post(message: Message): boolean | undefined;
  receive(): Message | undefined;
  setStarted(isStarted: boolean): void;
  isOpen(): true | undefined;
  close(): void;
  ref(): void;
  unref(): void;
  hasRef(): boolean;
}

export function newChannel(): [Port, Port];
/** A port that posts to all others of the same name, in any thread. */
export function joinGroup(name: string): Port;
/** Gives the number of ports that it reached. */
export function postToGroup(name: string, message: Message): number;
/** Whether native code is using its bytes, so that it cannot be detached. */
export function isPinned(buffer: ArrayBuffer): boolean;
export function detach(buffer: ArrayBuffer): void;
