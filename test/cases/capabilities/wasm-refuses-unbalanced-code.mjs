// A function ends exactly at its last `end`, and declared data segments must exist.
import assemble from './fixtures/assemble.js';

const only = (code) => assemble({ functions: { f: ['->', code] } });
console.log(
  [
    only('block void end'),
    only('block void'),
    only('end'),
    only('i32.const 1 end drop'),
    Uint8Array.of(...assemble({}), 12, 1, 0),
    Uint8Array.of(...assemble({}), 12, 1, 1),
    Uint8Array.of(...assemble({}), 0, 2, 1, 0xff),
  ].map((bytes) => WebAssembly.validate(bytes)),
);
