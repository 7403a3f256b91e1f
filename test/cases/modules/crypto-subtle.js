// Web Crypto signs, encrypts, derives and moves keys, and holds each key to its uses.
const { showAsync } = require('./fixtures/show');
const { subtle } = crypto;

const bytes = (length) => new Uint8Array(length).fill(7);
const hex = (data) => Buffer.from(data).toString('hex');
const raw = (algorithm, usages, extractable = false) =>
  subtle.importKey('raw', bytes(16), algorithm, extractable, usages);
const nameOf = (action) => () =>
  action().then(
    () => 'no error',
    (error) => error.name,
  );
const RSA = { modulusLength: 1024, publicExponent: Uint8Array.of(1, 0, 1), hash: 'SHA-256' };

showAsync(
  async () => {
    const key = await raw({ name: 'hmac', hash: 'sha-256' }, ['verify', 'sign'], true);
    const mac = await subtle.sign('HMAC', key, bytes(1));
    return [
      key.algorithm,
      key.usages,
      hex(mac),
      await subtle.verify('HMAC', key, mac, bytes(1)),
      await subtle.verify('HMAC', key, bytes(2), bytes(1)),
      await subtle.exportKey('jwk', key),
    ];
  },
  async () =>
    hex(
      await subtle.deriveBits(
        { name: 'PBKDF2', hash: 'SHA-256', salt: bytes(2), iterations: 9 },
        await raw('PBKDF2', ['deriveBits']),
        64,
      ),
    ),
  async () =>
    hex(
      await subtle.exportKey(
        'raw',
        await subtle.deriveKey(
          { name: 'HKDF', hash: 'SHA-1', salt: bytes(0), info: bytes(1) },
          await raw('HKDF', ['deriveKey']),
          { name: 'AES-GCM', length: 128 },
          true,
          ['encrypt'],
        ),
      ),
    ),
  ...[
    { name: 'AES-GCM', iv: bytes(12), additionalData: bytes(1), tagLength: 96 },
    { name: 'AES-CBC', iv: bytes(16) },
    { name: 'AES-CTR', counter: bytes(16), length: 64 },
  ].map((algorithm) => async () => {
    const key = await raw(algorithm.name, ['encrypt', 'decrypt']);
    const sealed = await subtle.encrypt(algorithm, key, bytes(3));
    return [hex(sealed), hex(await subtle.decrypt(algorithm, key, sealed))];
  }),
  async () => {
    const wrapper = await raw('AES-KW', ['wrapKey', 'unwrapKey']);
    const wrapped = await subtle.wrapKey(
      'raw',
      await raw('AES-CBC', ['encrypt'], true),
      wrapper,
      'AES-KW',
    );
    return [
      hex(wrapped),
      (await subtle.unwrapKey('raw', wrapped, wrapper, 'AES-KW', 'AES-CBC', false, ['decrypt']))
        .algorithm,
    ];
  },
  ...[
    { name: 'ECDSA', namedCurve: 'P-521', hash: 'SHA-512' },
    { name: 'Ed25519' },
    { name: 'RSA-PSS', ...RSA, saltLength: 32 },
    { name: 'RSASSA-PKCS1-v1_5', ...RSA },
  ].map((algorithm) => async () => {
    const pair = await subtle.generateKey(algorithm, true, ['sign', 'verify']);
    const moved = async (format, key) =>
      subtle.importKey(format, await subtle.exportKey(format, key), algorithm, true, key.usages);
    const signature = await subtle.sign(
      algorithm,
      await moved('pkcs8', await moved('jwk', pair.privateKey)),
      bytes(1),
    );
    return [
      pair.publicKey.algorithm,
      signature.byteLength,
      await subtle.verify(
        algorithm,
        await moved('spki', await moved('jwk', pair.publicKey)),
        signature,
        bytes(1),
      ),
    ];
  }),
  async () => {
    const pair = await subtle.generateKey({ name: 'RSA-OAEP', ...RSA }, false, [
      'encrypt',
      'decrypt',
    ]);
    return hex(
      await subtle.decrypt(
        'RSA-OAEP',
        pair.privateKey,
        await subtle.encrypt('RSA-OAEP', pair.publicKey, bytes(2)),
      ),
    );
  },
  ...[{ name: 'ECDH', namedCurve: 'P-256' }, { name: 'X25519' }].map((algorithm) => async () => {
    const [a, b] = [
      await subtle.generateKey(algorithm, true, ['deriveBits']),
      await subtle.generateKey(algorithm, true, ['deriveBits']),
    ];
    const sent = await subtle.importKey(
      'raw',
      await subtle.exportKey('raw', b.publicKey),
      algorithm,
      true,
      [],
    );
    return (
      hex(await subtle.deriveBits({ ...algorithm, public: sent }, a.privateKey, 128)) ===
      hex(await subtle.deriveBits({ ...algorithm, public: a.publicKey }, b.privateKey, 128))
    );
  }),
  ...[
    async () => {
      const { privateKey } = await subtle.generateKey('X25519', false, ['deriveBits']);
      return subtle.deriveBits({ name: 'X25519', public: privateKey }, privateKey, 8);
    },
    () => subtle.digest('MD5', bytes(1)),
    () => subtle.digest('SHA-1', 'text'),
    () => raw('AES-GCM', ['sign']),
    () => raw('AES-GCM', []),
    () => subtle.importKey('raw', bytes(3), 'AES-GCM', true, ['encrypt']),
    () => subtle.importKey('spki', bytes(3), 'Ed25519', true, []),
    async () => subtle.exportKey('raw', await raw('AES-GCM', ['encrypt'])),
    async () =>
      subtle.decrypt(
        { name: 'AES-GCM', iv: bytes(12) },
        await raw('AES-GCM', ['encrypt']),
        bytes(20),
      ),
    async () =>
      subtle.decrypt(
        { name: 'AES-GCM', iv: bytes(12) },
        await raw('AES-GCM', ['decrypt']),
        bytes(20),
      ),
  ].map(nameOf),
);
