// URLs come out the same whether they are plain or need the whole standard; so do the legacy ones.
const url = require('node:url');
const { show } = require('./fixtures/show');

const fields = (u) =>
  [u.href, u.origin, u.username, u.password, u.host, u.port, u.pathname, u.search, u.hash].join(
    '|',
  );
const legacy = (u) =>
  Object.values(u)
    .map((value) => JSON.stringify(value) ?? '')
    .join(' ')
    .replaceAll('null', '-');
const assigned =
  (changes, start = 'http://u:p@host:81/a?b=1#c') =>
  () =>
    Object.assign(new URL(start), changes).href;

show(
  ...[
    'http://a',
    'https://u:p@a.b:443/c/./d/../e?f=g#h',
    'http://a:8080?#',
    'http://a/..',
    'http://a/b/.',
    'http://a//b/..//',
    'HTTP://A.b:080/%2e%2E/x y^|?q="\'`#"`',
    'http://0x7f.1/',
    'http://1.2.3.4.',
    'http://256.1.1.1',
    'http://[::ffff:1.2.3.4]:1/',
    'http://bücher.example/ü?ü#ü',
    'http://xn--a',
    'http://a:65536',
    'http://',
    'http:\\\\a\\b',
    ' ws://a\n/b ',
    'file:///a/../b',
    'file://localhost/c:/../d',
    'file://',
    'postgres://u:p%40@db:5432/x?ssl=1',
    'redis://h',
    'x://H/a/../b',
    'mailto:a@b?c',
    'data:,a b#c',
    'blob:https://a/b',
    'node:fs',
    '/path',
    '',
  ].map((text) => () => fields(new URL(text))),
  ...['http://a/b/c?d#e', 'file:///b/c', 'x://h', 'mailto:a'].map(
    (base) => () =>
      ['g', './g/', '../../../g', '/g?y#s', '//g', '?y', '#s', '', '.', 'g:h', 'a b', '.g/..g']
        .map((text) => URL.parse(text, base)?.href)
        .join(' '),
  ),
  () => {
    try {
      new URL('a', 'b');
    } catch (error) {
      return { ...error };
    }
  },
  () => new URL(),
  () => [URL.canParse('a:'), URL.canParse('a'), JSON.stringify(new URL('a:b'))],
  ...[
    { protocol: 'https', port: 443 },
    { protocol: 'x' },
    { host: 'b:2', username: 'é', password: '' },
    { port: 'x' },
    { pathname: 'x/../y', search: 'z', hash: 'w' },
    { pathname: '', search: '', hash: '' },
    { pathname: '/a?b#c', search: '?a#b', hash: '##' },
    { search: '?', hash: '#' },
    { href: 'nope' },
  ].map((changes) => assigned(changes)),
  () => {
    const u = new URL('http://a/?x=%7e&y#h');
    const p = u.searchParams;
    const before = u.href;
    p.append('a b', 'é&');
    p.append('x', "!'*");
    const after = u.href;
    u.search = 'q=1';
    const q = p.get('q');
    p.delete('q');
    return [before, after, q, u.href];
  },
  () => {
    const p = new URLSearchParams('?b=2&a=1&b=%zz+%ff&&=c&d');
    p.sort();
    const sorted = [...p];
    p.set('b', 0);
    p.delete('a', '9');
    return [sorted, p, p.size, p.has('b', '0'), p.getAll('b'), p.get('z'), [...p.keys()]];
  },
  () =>
    [{ a: [1, 2], b: null }, [['a', '\ud800']], new Map([[1, 2]]), new URLSearchParams('a=1')].map(
      (init) => `${new URLSearchParams(init)}`,
    ),
  () => new URLSearchParams([['a']]),
  () => new URLSearchParams().append('a'),
  () => new URL('http://a/?b=1'),
  ...['/a b#?%/é\\\n~[x]^|', '/a/../b/', '/'].map((path) => () => [
    url.pathToFileURL(path).href,
    url.fileURLToPath(url.pathToFileURL(path)),
  ]),
  ...['http://a', 'file://h/a', 'file:///a%2Fb', 1].map((input) => () => url.fileURLToPath(input)),
  () => [
    url.domainToASCII('Español.com'),
    url.domainToUnicode('xn--espaol-zwa.com'),
    url.domainToASCII('xn--iñvalid.com'),
    url.format(new URL('http://u:p@測試.com/?a#b'), {
      unicode: true,
      auth: false,
      fragment: false,
    }),
    url.urlToHttpOptions(new URL('https://u:%40@[::1]:8/a?b')),
  ],
  ...[
    '/a/b?c=d',
    '/a b?c\\#d',
    '/a"b',
    '//h/p',
    '//u@h/p',
    'a/b',
    '?a',
    '#a',
    '',
    '*',
    'HTTP://U%40:p@Host:80',
    'http://a:b@c@d/e@f?g',
    'http://[::1]:8?a',
    'http://bücher.de/{x}',
    'http:/a',
    'http:a',
    'file:///a',
    'mailto:a@b.c?d',
    'x://h:1/p',
    'javascript:a("b c")',
    ' http:\\\\a\\b?\\ ',
    'http://a;b/c',
    'http://a:x/',
    'localhost:3000/a',
    'http://a:/',
  ].map((text) => () => legacy(url.parse(text))),
  () => [
    legacy(url.parse('/a?b=1&b=2', true)),
    legacy(url.parse('/a', true)),
    legacy(url.parse('//h/p', false, true)),
  ],
  () => url.parse(1),
  () =>
    [
      {
        protocol: 'http',
        hostname: '::1',
        port: 1,
        pathname: 'a#',
        query: { b: [1, 2] },
        hash: 'c',
        auth: 'u:p@',
      },
      { protocol: 'file', pathname: '/a' },
      { protocol: 'x', host: 'h', search: 'a#' },
      { pathname: '/a', query: 'ignored' },
      { host: 'h', slashes: true },
    ].map((parts) => url.format(parts)),
  ...['http://u@a/b/c/d;p?q#f', '/one/two', 'one/two', 'http://a'].map(
    (base) => () =>
      [
        'g',
        './g/',
        '../../../g',
        '/g?y#s',
        '//g',
        '?y',
        '#s',
        '',
        '..',
        'https://x/a/../b',
        'http://x/a/../b',
      ]
        .map((text) => url.resolve(base, text))
        .join(' '),
  ),
);
