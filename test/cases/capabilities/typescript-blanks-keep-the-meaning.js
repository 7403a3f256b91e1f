// Blanks keep each column, and a semicolon or parenthesis moves where the meaning would change.
const { stripTypeScriptTypes } = require('node:module');

process.removeAllListeners('warning');
for (const source of [
  'let é: "é😀中" = f<T>(a!) as U',
  'a\ntype B = 1\n(c)',
  'a as T\n[c]',
  'if (a) interface B {} c',
  'let f = (a): {\n a: 1\n} => 1',
  'let f = async <\nT>(a) => 1',
  'class A { a = 1\n private [b] = 2; get: T\n c(this: A, d?: T) {} }',
  'export abstract class A<T> extends B<T> implements C { abstract a: T; declare static b }',
  'export function f(): void; export function f() {}',
  "import type A from 'a'; import type, { type B, c } from 'b'; export type * from 'c'",
  "let a: import('a', { with: { b: 'c' } }).D",
  'a ? (b) : c => d; a ? b.async(c) : d',
  'namespace A { export type B = 1; namespace C {} } declare enum D {}',
  'namespace A { export const b = c >= d }',
  'module A {}',
  'const enum A {}',
  'class A { constructor(private b) {} }',
  "import a = require('a')",
  'export = 1',
  'let a = <T>b',
  'a + b as T * c',
  'let a: = 1',
  'return',
  'abstract class A extends B { declare readonly a: 1; protected abstract override b(): {} }',
  'class A<const in out T extends B<C, readonly D[]>> { private static readonly a = () => {} }',
  ...[
    'public public a',
    'readonly a() {}',
    'declare a = 1',
    'private #a',
    'abstract a',
    'override a',
  ]
    .concat('static declare a', 'constructor(private a);', 'public [a: string]: 1')
    .map((member) => `class A { ${member} }`),
  'abstract class A { abstract a() {} }',
  'class A<private T> {}',
  'function f<in T>() {}',
]) {
  try {
    console.log(JSON.stringify(stripTypeScriptTypes(source)));
  } catch ({ name, code, message }) {
    console.log(name, code, code.includes('UNSUPPORTED') ? message : '');
  }
}
