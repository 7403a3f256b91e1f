// A module comes from an import or a Response, keeps its custom sections, and compiles in a later turn.
import assemble from './fixtures/assemble.js';

process.removeAllListeners('warning');
// It exports node:path's isAbsolute again, and a global.
const imported =
  await import('data:application/wasm;base64,AGFzbQEAAAABBgFgAW8BfwIYAQlub2RlOnBhdGgKaXNBYnNvbHV0ZQAABgYBfwBBKgsHGAILaXMgYWJzb2x1dGUAAAZhbnN3ZXIDAA==');
console.log(imported['is absolute']('/'), imported.answer);
console.log((await import('./fixtures/features.wasm').catch((error) => error)).code);

const bytes = Uint8Array.of(...assemble({ memory: [1] }), 0, 4, 2, ...Buffer.from('é'), 9);
const compiling = WebAssembly.compile(bytes).finally(() => console.log('compiled'));
process.nextTick(console.log, 'tick');
console.log(WebAssembly.Module.customSections(await compiling, 'é'));

for (const [body, type, status] of [
  [bytes, 'application/wasm', 200],
  [bytes, 'text/plain', 200],
  [bytes, 'application/wasm', 404],
  ['<!doctype html>', 'application/wasm', 200],
]) {
  const response = new Response(body, { status, headers: { 'content-type': type } });
  const result = await WebAssembly.instantiateStreaming(response).catch(String);
  console.log(result.instance?.exports ?? result);
}
