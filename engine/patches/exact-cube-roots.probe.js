for (let root = -1000; root <= 1000; root++) same(Math.cbrt(root ** 3), root);
