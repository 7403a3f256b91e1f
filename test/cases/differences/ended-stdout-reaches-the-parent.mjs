// A parent hears the end of a child's output when the child ends it, not when the child exits.
import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';

const program = 'process.stdout.end("x".repeat(1 << 20)); process.stdin.resume()';
const child = spawn(process.execPath, ['-e', program], { timeout: 8000 });
console.log((await text(child.stdout)).length, child.killed);
child.stdin.end();
child.on('exit', (code) => console.log(code));
