export const log = [];
using first = { name: 'first', [Symbol.dispose]: () => log.push('first') }, nothing = null;
await using second = { name: 'second', [Symbol.asyncDispose]: async () => log.push('second') };
export function names() {
  return [first.name, second.name];
}
export { first, nothing, second as renamed };
