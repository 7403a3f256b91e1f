/* eslint-disable no-unused-vars */
const units = { default: 8, of: 6, return: 4 }, of = 2;
same(eval('for (var half = units.default / 2; half > 2; half /= 2); half'), 2);
same(eval('for (var half = units?.of / 2 + of / 2; ; ) break; half'), 4);
same(eval('(({ half = units.return / 2 }) => half)({})'), 2);
same(eval('((half = `${8}` / 2) => half)()'), 4);
same(eval('((test = (text) => { if (text) /[)]/.test(text); {} /[(]/.test(text); return 1; }) => test(")"))()'), 1);
same(eval('((half = (8) / 2, next = { valueOf: () => 4 } / 2, last = units.of++ / 2) => half + next + last)()'), 9);
same(eval('for (var match of /[;]/.exec(";")); match'), ';');
