// Resolvers read every record type from a server on loopback, and report each way of failing.
const dgram = require('node:dgram');
const dns = require('node:dns');
const { once } = require('node:events');

const u16 = (n) => [n >> 8, n & 255];
const u32 = (n) => [0, 0, ...u16(n)];
const string = (text) => [text.length, ...Buffer.from(text)];
const name = (text) => [...text.split('.').flatMap(string), 0];
const ASKED = [0xc0, 12];
const RECORDS = {
  1: [
    [192, 0, 2, 1],
    [192, 0, 2, 2],
  ],
  28: [[0x20, 1, 0xd, 0xb8, ...Array(11).fill(0), 1]],
  5: [name('alias.test')],
  15: [[...u16(10), ...string('mail'), ...ASKED]],
  2: [name('ns.test')],
  16: [[...string('one'), ...string('two')], string('three')],
  33: [[...u16(1), ...u16(2), ...u16(443), ...name('srv.test')]],
  35: [
    [
      ...u16(1),
      ...u16(2),
      ...string('s'),
      ...string('SIP+D2U'),
      ...string(''),
      ...name('sip.test'),
    ],
  ],
  12: [name('host.test')],
  6: [[...name('ns.test'), ...name('admin.test'), ...[1, 2, 3, 4, 5].flatMap(u32)]],
  257: [[0, ...string('issue'), ...Buffer.from('ca.test')]],
  52: [[3, 1, 1, 0xab, 0xcd]],
};

const server = dgram.createSocket('udp4', (query, from) => {
  const end = query.indexOf(0, 12) + 5;
  const type = query.readUInt16BE(end - 4);
  const label = query.toString('latin1', 13, 13 + query[12]).toLowerCase();
  if (label === 'silent') return;
  const code = { missing: 3, broken: 2 }[label] ?? 0;
  const records =
    code || label === 'empty'
      ? []
      : type === 255
        ? [
            [1, RECORDS[1][0]],
            [16, RECORDS[16][1]],
          ]
        : RECORDS[type].map((data) => [type, data]);
  const answers = records.flatMap(([kind, data]) => [
    ...ASKED,
    ...u16(kind),
    0,
    1,
    ...u32(60),
    ...u16(data.length),
    ...data,
  ]);
  server.send(
    Buffer.from([
      query[0],
      query[1],
      0x81,
      0x80 | code,
      0,
      1,
      ...u16(records.length),
      0,
      0,
      0,
      0,
      ...query.subarray(12, end),
      ...answers,
    ]),
    from.port,
    from.address,
  );
});

const sorted = (value) =>
  JSON.stringify(value, (key, item) => {
    if (item instanceof ArrayBuffer) return Buffer.from(item).toString('hex');
    return item?.constructor === Object ? Object.fromEntries(Object.entries(item).sort()) : item;
  });
const failure = (error) => console.log(error.message, error.code, error.syscall, error.hostname);

once(server.bind(0, '127.0.0.1'), 'listening').then(async () => {
  const servers = [`127.0.0.1:${server.address().port}`];
  const resolver = new dns.promises.Resolver();
  resolver.setServers(['192.0.2.1', '[2001:db8::1]:54', '192.0.2.2:53']);
  console.log(resolver.getServers());
  resolver.setServers(servers);
  for (const type of [
    'A',
    'AAAA',
    'CNAME',
    'MX',
    'NS',
    'TXT',
    'SRV',
    'NAPTR',
    'PTR',
    'SOA',
    'CAA',
    'TLSA',
    'ANY',
  ]) {
    console.log(type, sorted(await resolver.resolve('example.test', type)));
  }
  console.log(
    await resolver.resolve6('example.test', { ttl: true }),
    await resolver.reverse('192.0.2.1'),
  );
  for (const label of ['missing', 'broken', 'empty'])
    await resolver.resolveMx(`${label}.test`).catch(failure);
  const cancelled = resolver.resolve4('silent.test').catch(failure);
  resolver.cancel();
  await cancelled;
  const hasty = new dns.Resolver({ timeout: 20, tries: 1 });
  hasty.setServers(servers);
  await new Promise((resolve) =>
    hasty.resolveTxt('silent.test', (error) => resolve(failure(error))),
  );
  dns.setServers(servers);
  await new Promise((resolve) =>
    dns.resolve('example.test', (...results) => resolve(console.log(results))),
  );
  server.close();

  console.log(
    await dns.promises.lookup('localhost', 4),
    await dns.promises.lookup('::1', { all: true }),
  );
  for (const misuse of [
    () => dns.lookup(1, failure),
    () => dns.lookup('a', 5, failure),
    () => dns.lookup('a'),
    () => dns.lookup('', failure),
    () => dns.resolve('a', 'X', failure),
    () => dns.setServers(['x']),
    () => dns.reverse('x', failure),
    () => dns.lookupService('x', 1, failure),
    () => dns.setDefaultResultOrder('x'),
  ]) {
    try {
      misuse();
    } catch (error) {
      console.log(error.code);
    }
  }
});
