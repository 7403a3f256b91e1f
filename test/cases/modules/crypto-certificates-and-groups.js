// X509Certificate reads and checks certificates; Diffie-Hellman agrees over named and given primes.
const crypto = require('node:crypto');
const { authority, issue } = require('./fixtures/certificates.js');
const { codeOf, show } = require('./fixtures/show');

const issued = issue('main', 'DNS:main.test,DNS:*.wild.test,IP:127.0.0.1,email:a@main.test');
const [root, leaf] = [authority, issued].map(({ cert }) => new crypto.X509Certificate(cert));
const group = crypto.getDiffieHellman('modp14');

show(
  () => [
    leaf.subject,
    leaf.issuer,
    leaf.subjectAltName,
    root.subjectAltName,
    root.ca,
    leaf.ca,
    leaf.validToDate - leaf.validFromDate,
    /^[\dA-F]+$/.test(leaf.serialNumber),
    leaf.fingerprint256.length,
  ],
  () => [
    `${new crypto.X509Certificate(leaf.raw)}` === issued.cert,
    crypto.createPublicKey(issued.cert).equals(leaf.publicKey),
  ],
  () => [
    leaf.checkHost('MAIN.test'),
    leaf.checkHost('a.wild.test'),
    leaf.checkHost('a.wild.test', { wildcards: false }),
    leaf.checkHost('other.test'),
    leaf.checkIP('127.0.0.1'),
    leaf.checkEmail('a@main.test'),
  ],
  () => [
    leaf.checkIssued(root),
    root.checkIssued(leaf),
    leaf.verify(root.publicKey),
    leaf.verify(leaf.publicKey),
    ...[issued, authority].map(({ key }) => leaf.checkPrivateKey(crypto.createPrivateKey(key))),
  ],
  codeOf(() => new crypto.X509Certificate('text')),
  () => {
    const other = crypto.createDiffieHellman(group.getPrime('hex'), 'hex', 2);
    other.setPrivateKey(Buffer.alloc(32, 7));
    return [
      other.generateKeys('hex').slice(0, 16),
      other.computeSecret(group.generateKeys()).equals(group.computeSecret(other.getPublicKey())),
    ];
  },
  () => {
    try {
      return group.computeSecret(Buffer.of(1));
    } catch {
      return 'a degenerate key is refused';
    }
  },
  () => crypto.getDiffieHellman('nope'),
);
