for (const source of ['new A?.b()', 'new A.b?.[0]', 'new A?.()'])
  same(thrown(() => Function(source)).message, 'Invalid optional chain from new expression');
same(eval('new Array(2)?.length'), 2);
same(eval('new (globalThis?.Array)(3).length'), 3);
same(eval('(class extends globalThis?.Array {}).of(1).length'), 1);
