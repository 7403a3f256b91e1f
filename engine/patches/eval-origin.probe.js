function maker(source) {
  return [(0, eval)(source)][0];
}
const top = (error) => error.stack.split('\n')[1].replace(/\(\S*eval-origin.probe.js:(\d+):\d+\)/, '(line $1)').replace(/:\d+\)$/, ')');
same(top(maker('new Error')), '    at eval (eval at maker (line 2), <anonymous>:1)');
same(top(maker('(function inner() { return [eval("new Error")][0] })()')), '    at eval (eval at inner (eval at maker (line 2)), <anonymous>:1)');
same(top((function builder() { return [new Function('\nreturn new Error')][0]; })()()), '    at eval (eval at builder (line 7), <anonymous>:4)');
const frame = (error) => error.stack.split('\n')[1];
same(frame(maker('\nnew Error\n//# sourceURL=webpack://app/a.js\n//# sourceMappingURL=a.map\n')), '    at eval (webpack://app/a.js:2:1)');
same(frame(new Function('return new Error //# sourceURL=made.js')()), '    at eval (made.js:3:8)');
same(top(maker('new Error("//# sourceURL=text")')), '    at eval (eval at maker (line 2), <anonymous>:1)');
