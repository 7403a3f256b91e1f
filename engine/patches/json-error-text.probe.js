const at = (position, line = 1, column = position + 1) => `JSON at position ${position} (line ${line} column ${column})`;
for (const [text, message] of [
  ['', 'Unexpected end of JSON input'],
  ['{\r\n"é": 1,\n}', `Expected double-quoted property name in ${at(11, 3, 1)}`],
  ['{"a" 1}', `Expected ':' after property name in ${at(5)}`],
  ['[[], {} 2]', `Expected ',' or ']' after array element in ${at(8)}`],
  ['[1] 3', `Unexpected non-whitespace character after ${at(4)}`],
  ['"€\n"', `Bad control character in string literal in ${at(2)}`],
  ['01', `Unexpected number in ${at(1)}`],
  ['[1,]', `Unexpected token ']', "[1,]" is not valid JSON`],
  ['<!DOCTYPE html><html></html>', `Unexpected token '<', "<!DOCTYPE "... is not valid JSON`],
  [{}, '"[object Object]" is not valid JSON'],
]) {
  const error = thrown(() => JSON.parse(text));
  same([error.name, error.message], ['SyntaxError', message]);
  same(error.stack.startsWith(`SyntaxError: ${message}\n    at JSON.parse (<anonymous>)\n`), true);
}
same(thrown(() => JSON.parse('[1]', () => null.key)).name, 'TypeError');
