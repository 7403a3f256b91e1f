same((0.3607782069344865).toString(36), '0.czkguk2h39k');
same((-0.000089006).toString(7), '-0.000013320466415516421525');
same((1.2649859999999999e23).toString(36), 'klkl246bie80000');
same([-0, 255.5, 2 ** 53, NaN].map((number) => number.toString(16)), ['0', 'ff.8', '20000000000000', 'NaN']);
same([Number.MIN_VALUE, -Number.MAX_VALUE].map((number) => number.toString(2).length), [1076, 1025]);
