same(RegExp('\u2028\u2029').source, '\\u2028\\u2029');
same(RegExp('\\\n\\\r\\\u2028').source, '\\n\\r\\u2028');
same(RegExp('\\\\\n/').source, '\\\\\\n\\/');
same(RegExp.escape('ab\ud840\udc2a'), '\\x61b\ud840\udc2a');
same(RegExp.escape('\udc2a\ud840'), '\\udc2a\\ud840');
same(RegExp.escape('\xe9\x01\x7f'), '\xe9\x01\x7f');
same(RegExp.escape('\xa0\n \ufeff.'), '\\xa0\\n\\x20\\ufeff\\.');
