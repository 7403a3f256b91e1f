// TypeScript is imported in either format, runs from -e, and is off with --no-strip-types.
import { child, scratch } from './fixtures/tools.js';

const root = scratch({
  'my café/a.cts': '\ufeffconst n: number = 1;\r\nexports.n = n as number;\r\n',
  'b.mts': 'export const place = (_?: string): string => new Error().stack!.split("\\n")[1];',
  'c.ts': 'export default <T,>(value: T): T => value;',
});
const { n } = await import(`${root}/my café/a.cts`);
const { place } = await import(`${root}/b.mts`);
console.log(n, /b\.mts:\d+:\d+/.exec(place())[0], process.features.typescript);
const runs = [
  ['-p', `require('${root}/c.ts').default(2 as number)`],
  ['-e', 'import os from "node:os"; console.log(typeof os as string)'],
  ['--input-type=module-typescript', '-e', 'console.log(await (3 as number))'],
  ['--input-type=commonjs', '-p', '4 as number'],
  ['--no-strip-types', '-e', `import('${root}/c.ts').catch((error) => console.log(error.code))`],
];
for (const { status, out } of await Promise.all(runs.map((args) => child(args))))
  console.log(status, out);
