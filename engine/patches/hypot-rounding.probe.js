same([Math.hypot(2, 3), Math.hypot(3, -4), Math.hypot(1, 1, 1, 2, 3)], [3.6055512754639896, 5, 4]);
same([Math.hypot(), Math.hypot(-0), Math.hypot(0, NaN), Math.hypot(NaN, -Infinity)], [0, 0, NaN, Infinity]);
same(thrown(() => Math.hypot(1, 2, 3, 4, NaN, 5n)).name, 'TypeError');
