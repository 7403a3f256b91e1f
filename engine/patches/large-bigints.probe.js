const large = (1n << 5_000_000n) + 5n;
same([large >> 4_999_999n, large & 7n, BigInt(`0x${large.toString(16)}`) === large], [2n, 5n, true]);
same(thrown(() => 1n << (2n ** 30n)).name, 'RangeError');
same(thrown(() => 2n ** (2n ** 30n)).name, 'RangeError');
