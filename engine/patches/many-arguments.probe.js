const values = Array.from({ length: 100_000 }, (_, index) => index);
same([[].push(...values), Math.max.apply(null, values)], [100_000, 99_999]);
same((function (first) { return arguments[99_999]; })(...values), 99_999);
same((function* (...all) { yield all.length; })(...values.map(String)).next().value, 100_000);
same(thrown(() => Math.max.apply(null, { length: 1e6 })).message, 'Maximum call stack size exceeded');
