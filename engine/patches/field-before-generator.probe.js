const Class = eval('(class { get\n *a() { yield 1; } static set\n *b() { yield 2; } })');
same([Object.keys(new Class()), Object.keys(Class)], [['get'], ['set']]);
same([...new Class().a(), ...new Class().b()], [1, 2]);
for (const source of ['(class { get *a() {} })', '({ get\n *a() {} })'])
  same(thrown(() => eval(source)).name, 'SyntaxError');
