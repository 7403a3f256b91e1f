same([-5n < -0.5, -1n > -4.5, -(2n ** 64n) < -1e10, -(2n ** 64n) > -1e30], [true, true, true, true]);
same([5n > 0.5, 1n < 4.5, -4n > -4.5, -5n < -4.5], [true, true, true, true]);
