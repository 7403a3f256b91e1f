const buffer = new SharedArrayBuffer(1, { maxByteLength: 4096 });
const bytes = new Uint8Array(buffer).fill(7);
buffer.grow(4096);
bytes[4095] = 9;
same([bytes.length, bytes[0], bytes[1], bytes[4095]], [4096, 7, 0, 9]);
