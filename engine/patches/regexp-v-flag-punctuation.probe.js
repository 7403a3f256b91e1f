for (const text of ['-256', 'a/b', 'a && b', 'a==b', 'a::b']) same(new RegExp(text, 'v').test(text), true);
for (const source of ['[a==b]', '[/]', ']', '}', '{']) same(thrown(() => new RegExp(source, 'v')).name, 'SyntaxError');
