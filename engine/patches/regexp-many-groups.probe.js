const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

const route = new RegExp(`^(?:${many(400, (n) => `/page${n}/(\\d+)`).join('|')})$`).exec('/page377/12');
same([route.length, route.indexOf('12')], [401, 378]);

const lexer = new RegExp(many(400, (n) => `(?<t${n}>${n};)\\k<t${n}>`).join('|'), 'y');
same(lexer.exec('300;300;').groups.t300, '300;');
same(new RegExp(`^(?:${many(300, (n) => `(?<same>${n})`).join('|')}),\\k<same>$`).test('299,299'), true);
same(thrown(() => new RegExp(`${'a|'.repeat(300)}(?<x>)(?<x>)`)).name, 'SyntaxError');

// Groups are reset by a repetition, and referred to in both directions.
const padding = '()'.repeat(300);
same(new RegExp(`${padding}(?:(a)|(b))+\\302`).exec('abb').slice(301), [undefined, 'b']);
same(new RegExp(`${padding}(a)?(?<=\\302(b))c`, 'i').exec('Bbc').slice(301), [undefined, 'b']);
same('ab'.replace(new RegExp(`(a)${padding}(?<last>b)`), '$<last>$1'), 'ba');
same(thrown(() => new RegExp('()'.repeat(40000))).name, 'SyntaxError');
