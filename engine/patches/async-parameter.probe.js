same(eval('[1, 2].map(async => async * 2)'), [2, 4]);
same(eval('(async async => async)(1)') instanceof Promise, true);
same(thrown(() => eval('async\n=> 1')).name, 'SyntaxError');
