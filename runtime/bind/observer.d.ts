/** Whether a tool is watching. The functions may be called only if one is. */
export const isObserved: boolean;
/** Returns the request's id. */
export function requestBegan(method: string, target: string): number;
export function responseBegan(request: number): void;
/** The error's name and code. */
export function crashed(error: string): void;
/** Names this worker. */
export function workerRuns(script: string): void;
/** This worker has sent output to its parent. */
export function workerPrinted(): void;
