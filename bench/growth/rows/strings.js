'use strict';

const LINE = 'some line of text\n';

const building = (size, append) => ({
  size,
  prepare: (n) => () => {
    let text = '';
    for (let i = 0; i < n; i++) text = append(text);
    return text.length === n * append('').length;
  },
});
const longLine = LINE.repeat(40);

module.exports = {
  // Lexers try a /^.../ at every token.
  'anchored-regexp': {
    size: 1000,
    prepare(n) {
      const text = LINE.repeat(n);
      return () => Array.from({ length: n }).every(() => !/^\d+/.test(text));
    },
  },
  'repetitive-search': {
    size: 10_000,
    prepare(n) {
      const needle = `${'a'.repeat(n)}b`;
      const text = 'a'.repeat(10 * n) + needle;
      return () => text.indexOf(needle) === 10 * n;
    },
  },
  // A parser drops each line that it has read.
  'slice-consumes-a-string': {
    size: 4000,
    prepare: (n) => () => {
      let lines = 0;
      for (let text = LINE.repeat(n); text !== ''; lines++)
        text = text.slice(text.indexOf('\n') + 1);
      return lines === n;
    },
  },
  'string-concat': building(5000, (text) => text.concat(LINE, 1)),
  'template-literal': building(5000, (text) => `${text}${LINE}`),
  'long-appends': building(10_000, (text) => text + longLine),
  // A code generator looks at what it has written so far. Node fails this row.
  'append-and-read': building(3000, (text) => (text.endsWith(';') ? text : text + LINE)),
};
