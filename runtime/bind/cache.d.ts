// The cache on disk. The loader's `evaluate` and `new EsModule` use it by themselves.
//
// To cache text that is made from text, call `cached(kind, source, name, make)` of
// lib/module/cache.js.
//
// To put entries in an executable, call `startPack()`, compile each file as the loader will
// (`compileCommonJs`, `new EsModule` and `cached`, none of which runs it), and store the bytes of
// `finishPack()`. That works with the cache turned off too. The executable gives them to
// `rt_cache_serve_pack` (cache/cache.h), and then leaves the user's folder alone.
// - Code is found by its text alone, so it may be packed under any name that starts with `/` or
//   `file:`. A source under 1 KiB gets no entry.
// - Text is found by its kind, its source and its name.
// - Whatever is not found is made from source, as is everything under another build.

export function findText(kind: string, source: string, name: string): string | undefined;
export function keepText(kind: string, source: string, name: string, text: string): void;

/** By a variable, or because the program is setuid. */
export function isTurnedOff(): boolean;
/** Creates this thread's folder, or changes to an absolute `path`. Gives the path, or an errno. */
export function openFolder(path?: string): string | number;

/** From now on, collects every entry that this thread finds or makes. */
export function startPack(): void;
export function finishPack(): Buffer;
