// Ciphers, derivations, keys and signatures: fixed values where they are fixed, round trips elsewhere.
const crypto = require('node:crypto');
const { promisify } = require('node:util');
const { codeOf, showAsync } = require('./fixtures/show');

const bytes = (length) => Buffer.alloc(length, 7);
const hex = (data) => Buffer.from(data).toString('hex');
const edwards = crypto.createPrivateKey({
  key: Buffer.concat([Buffer.from('302e020100300506032b657004220420', 'hex'), bytes(32)]),
  format: 'der',
  type: 'pkcs8',
});
const rsa = crypto.generateKeyPairSync('rsa', { modulusLength: 1024 });
const ec = crypto.generateKeyPairSync('ec', { namedCurve: 'P-256' });
const pem = (key, more) =>
  key.export({ format: 'pem', type: key.type === 'public' ? 'spki' : 'pkcs8', ...more });
const cipher = (name = 'aes-128-cbc', key = bytes(16), iv = bytes(16), options) =>
  crypto.createCipheriv(name, key, iv, options);

function roundTrip(name, keySize, ivSize, authTagLength) {
  const args = [name, bytes(keySize), ivSize ? bytes(ivSize) : null, { authTagLength }];
  const [there, back] = [crypto.createCipheriv(...args), crypto.createDecipheriv(...args)];
  if (authTagLength) there.setAAD(bytes(3), { plaintextLength: 5 });
  const sealed = there.update('été', 'utf8', 'base64') + there.final('base64');
  if (authTagLength) back.setAuthTag(there.getAuthTag()).setAAD(bytes(3), { plaintextLength: 5 });
  return [
    sealed,
    authTagLength && hex(there.getAuthTag()),
    back.update(sealed, 'base64', 'utf8') + back.final('utf8'),
  ];
}

showAsync(
  () =>
    ['sha3-256', 'RSA-SHA1', 'SHA-512', 'blake2s256', 'sha512-256'].map((name) =>
      crypto.createHash(name).update('e9', 'hex').update('é').digest('hex').slice(0, 12),
    ),
  () => [
    crypto.hash('md5', 'a'),
    crypto.hash('sha1', bytes(1), 'buffer'),
    crypto.createHash('shake128', { outputLength: 3 }).digest('hex'),
    crypto.createHmac('md5', '').digest('hex'),
    crypto.createHmac('sha1', crypto.createSecretKey('k')).update('a').digest('base64'),
    crypto.getHashes().includes('sha256'),
    crypto.getCiphers().includes('aes-256-gcm'),
  ],
  async () => {
    const stream = crypto.createHash('md5').setEncoding('hex');
    stream.write('a');
    return [
      await stream.end('b').toArray(),
      stream instanceof crypto.Hash,
      hex(Buffer.concat(await cipher().end('a').toArray())),
    ];
  },
  () => crypto.createHash('nope'),
  () => crypto.createHash(),
  () => crypto.createHash('md5').update(1),
  () => crypto.createHmac('nope', 'k'),
  codeOf(() => crypto.createHmac('md5', 1)),
  codeOf(() => crypto.createHash('md5', { outputLength: 3 })),
  ...[
    ['aes-256-cbc', 32, 16],
    ['aes-128-ctr', 16, 16],
    ['aes-192-ecb', 24, 0],
    ['des-ede3-cbc', 24, 8],
    ['aes-128-gcm', 16, 16, 12],
    ['aes-128-ccm', 16, 12, 8],
    ['aes-128-ocb', 16, 12, 16],
    ['chacha20-poly1305', 32, 12, 16],
  ].map((args) => () => roundTrip(...args)),
  () => cipher('nope'),
  () => cipher(undefined, bytes(1)),
  () => cipher(undefined, undefined, bytes(1)),
  () => cipher().getAuthTag(),
  () => cipher().setAAD(bytes(1)),
  () => cipher('aes-128-ccm', bytes(16), bytes(12)),
  codeOf(() => {
    const c = cipher().setAutoPadding(false);
    c.update('a');
    c.final();
  }),
  codeOf(() => {
    const d = crypto.createDecipheriv('aes-128-cbc', bytes(16), bytes(16));
    d.update(bytes(16));
    d.final();
  }),
  () => crypto.createDecipheriv('aes-128-gcm', bytes(16), bytes(12)).setAuthTag(bytes(4)),
  () => crypto.createDecipheriv('aes-128-gcm', bytes(16), bytes(12)).final(),
  () => crypto.getCipherInfo('aes-128-gcm'),
  async () => [
    hex(crypto.hkdfSync('sha256', 'key', '', 'info', 8)),
    hex(await promisify(crypto.hkdf)('sha1', 'key', 'salt', '', 4)),
    hex(crypto.pbkdf2Sync('', '', 1, 4, 'sha1')),
    hex(crypto.scryptSync('', '', 4, { cost: 16, r: 1 })),
    crypto.generateKeySync('hmac', { length: 64 }).symmetricKeySize,
  ],
  () => crypto.pbkdf2Sync('a', 'b', 0, 1, 'sha1'),
  () => crypto.pbkdf2Sync('a', 'b', 1, 1, 'nope'),
  () => crypto.pbkdf2('a', 'b', 1, 1, () => {}),
  codeOf(() => crypto.scryptSync('a', 'b', 1, { N: 3 })),
  codeOf(() => crypto.scryptSync('a', 'b', 1, { N: 2 ** 20 })),
  () => crypto.hkdfSync('md5', 'a', '', '', 9999),
  async () => [
    crypto.randomFillSync(new Uint32Array(4), 1, 2).map((n) => n !== 0),
    (await promisify(crypto.randomBytes)(3)).length,
    await promisify(crypto.randomInt)(1),
    crypto.getRandomValues(new BigInt64Array(1)).length,
  ],
  () => crypto.randomBytes(-1),
  () => crypto.randomInt(2, 1),
  () => crypto.randomFillSync(bytes(1), 0, 2),
  () => crypto.getRandomValues(new Float32Array(1)),
  () => crypto.getRandomValues(bytes(65537)),
  () => [
    hex(crypto.sign(null, bytes(1), edwards)),
    edwards.export({ format: 'jwk' }),
    pem(crypto.createPublicKey(edwards)),
    edwards.asymmetricKeyDetails,
    rsa.publicKey.asymmetricKeyDetails,
    ec.privateKey.asymmetricKeyDetails,
    ec.publicKey,
  ],
  ...[rsa, ec, { privateKey: edwards, publicKey: crypto.createPublicKey(edwards) }].map(
    ({ privateKey, publicKey }) =>
      () => [
        privateKey.asymmetricKeyType,
        Object.keys(privateKey.export({ format: 'jwk' }))
          .sort()
          .join(),
        ...[
          { key: privateKey.export({ format: 'jwk' }), format: 'jwk' },
          pem(privateKey),
          { key: pem(privateKey, { cipher: 'aes-128-cbc', passphrase: 'p' }), passphrase: 'p' },
          { key: pem(privateKey, { cipher: 'aes-128-cbc', passphrase: '' }), passphrase: '' },
        ].map((form) => crypto.createPrivateKey(form).equals(privateKey)),
        ...[
          { key: publicKey.export({ format: 'jwk' }), format: 'jwk' },
          pem(publicKey),
          pem(privateKey),
          { key: pem(publicKey, { format: 'der' }), format: 'der', type: 'spki' },
        ].map((form) => crypto.createPublicKey(form).equals(publicKey)),
      ],
  ),
  () =>
    [
      pem(rsa.privateKey, { type: 'pkcs1' }),
      pem(rsa.publicKey, { type: 'pkcs1' }),
      pem(ec.privateKey, { type: 'sec1' }),
    ].map((text) => `${text.split('\n')[0]} ${crypto.createPublicKey(text).asymmetricKeyType}`),
  ...[
    [rsa],
    [
      rsa,
      {
        padding: crypto.constants.RSA_PKCS1_PSS_PADDING,
        saltLength: crypto.constants.RSA_PSS_SALTLEN_DIGEST,
      },
    ],
    [rsa, { padding: crypto.constants.RSA_PKCS1_PSS_PADDING }],
    [ec],
    [ec, { dsaEncoding: 'ieee-p1363' }],
  ].map(([pair, options]) => async () => {
    const [secret, known] = [
      { key: pem(pair.privateKey), ...options },
      { key: pair.publicKey, ...options },
    ];
    const streamed = crypto.createSign('RSA-SHA256').update('a').sign(secret, 'hex');
    const whole = await promisify(crypto.sign)('sha256', Buffer.from('a'), secret);
    return [
      crypto.verify('sha256', Buffer.from('a'), known, Buffer.from(streamed, 'hex')),
      crypto.createVerify('sha256').update('a').verify(known, whole),
      crypto.verify('sha256', Buffer.from('b'), known, whole),
      crypto.verify('sha256', Buffer.from('a'), known, bytes(3)),
    ];
  }),
  () => [
    `${crypto.privateDecrypt({ key: rsa.privateKey, oaepHash: 'sha256', oaepLabel: bytes(1) }, crypto.publicEncrypt({ key: rsa.publicKey, oaepHash: 'sha256', oaepLabel: bytes(1) }, Buffer.from('a')))}`,
    `${crypto.publicDecrypt(rsa.publicKey, crypto.privateEncrypt(rsa.privateKey, Buffer.from('b')))}`,
  ],
  codeOf(() => crypto.createPrivateKey('secret')),
  codeOf(() => crypto.createPublicKey('secret')),
  codeOf(() => crypto.createPrivateKey(pem(rsa.publicKey))),
  () => crypto.sign('sha1', bytes(1), rsa.publicKey),
  () => pem(ec.privateKey, { type: 'pkcs1' }),
  () => crypto.generateKeyPairSync('ec', { namedCurve: 'nope' }),
  () => {
    const [a, b] = [crypto.createECDH('prime256v1'), crypto.createECDH('prime256v1')];
    a.setPrivateKey(bytes(32));
    const point = b.generateKeys('hex', 'compressed');
    return [
      a.getPublicKey('base64', 'compressed'),
      a.computeSecret(point, 'hex').equals(b.computeSecret(a.getPublicKey())),
    ];
  },
  async () => {
    const [a, b] = [
      await promisify(crypto.generateKeyPair)('x25519'),
      crypto.generateKeyPairSync('x25519'),
    ];
    return crypto
      .diffieHellman({ ...a, publicKey: b.publicKey })
      .equals(crypto.diffieHellman({ ...b, publicKey: a.publicKey }));
  },
);
