// Signals, delivered through the loop.

/** Every signal's number, by its name. */
export const numbers: Record<string, number>;

/** Replaces a signal's default action until it is closed. It does not keep the loop alive. */
export class SignalWatcher {
  constructor(signal: number, callback: () => void);
  close(): void;
}
