// The parts that we use of libraries that come without types.

declare module 'tr46' {
  export function toASCII(domain: string): string | null;
  export function toUnicode(domain: string): { domain: string };
}

declare module 'whatwg-url' {
  export const URL: typeof globalThis.URL;
}
