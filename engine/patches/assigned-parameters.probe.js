same(((a, b = a++) => [a, b])(1), [2, 1]);
same(((a, b = (() => (a = 5))()) => [a, b])(1), [5, 5]);
same(((a, b = eval('a = 7')) => [a, b])(1), [7, 7]);
same(((a, { b = ([a] = [3]) }, ...rest) => [a, b, rest])(1, {}, 4), [3, [3], [4]]);
function unmapped(a, b = a++) {
  return [a, b, arguments[0]];
}
same(unmapped(1), [2, 1, 1]);
