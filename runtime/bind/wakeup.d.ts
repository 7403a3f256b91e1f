/** Calls back from the poll phase after `send`, once for any number of them. */
export class Wakeup {
  constructor(callback: () => void);
  send(): void;
  close(callback?: () => void): void;
  ref(): void;
  unref(): void;
  hasRef(): boolean;
}
