same('cause' in new SuppressedError(1, 2, 'text', { cause: 4 }), false);
same(new AggregateError([], 'text', { cause: 4 }).cause, 4);
