same(String(parseInt), 'function parseInt() { [native code] }');
