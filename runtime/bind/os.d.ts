// Facts about the machine and the user. A failure is a negative libuv code in place of the result.

export const errno: Record<string, number>;
export const dlopen: Record<string, number>;

export function uname(): { type: string; release: string; version: string; machine: string };
export function hostname(): string | number;
export function homedir(): string | number;
export function userInfo(): import('node:os').UserInfo<string> | number;
export function cpus(): import('node:os').CpuInfo[];
export function interfaces():
  | {
      name: string;
      address: string;
      netmask: string;
      family: string;
      mac: string;
      internal: boolean;
      scopeid?: number;
      prefix: number;
    }[]
  | number;
export function loadavg(): number[];
export function uptime(): number;
export function totalmem(): number;
export function freemem(): number;
export function availableParallelism(): number;
/** The result is the niceness plus 20, so that it is never negative. */
export function getPriority(pid: number): number;
export function setPriority(pid: number, niceness: number): number;
