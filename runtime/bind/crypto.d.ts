// OpenSSL's primitives. A function that takes `done` runs on the pool if that is a function, and
// otherwise returns its result.

export type Done = ((error: any, result?: any) => void) | undefined;
export type Bytes = ArrayBufferView | ArrayBufferLike;
/** OpenSSL's named parameters. Bytes in an array are a big-endian number; undefined is left out. */
export type Params = Record<string, string | number | Bytes | [Bytes] | undefined>;

export function names(kind: 'digest' | 'cipher' | 'curve'): string[];
export function version(): number;

/** The digest of a string's UTF-8 or of bytes; undefined if the algorithm is unknown. */
export function hash(algorithm: string, data: string | Bytes, encoding?: number): any;
/** In bytes; 0 if the algorithm is unknown. */
export function digestSize(algorithm: string): number;

/** With a key, an HMAC. */
export class Digest {
  constructor(algorithm: string | Digest, key?: Bytes);
  update(data: string | Bytes): void;
  /** `length` is for algorithms whose output can be extended. */
  finish(encoding?: number, length?: number): any;
}

export interface CipherInfo {
  mode: string;
  name: string;
  nid: number;
  blockSize: number;
  ivLength: number;
  keyLength: number;
  authenticated: boolean;
}
export function cipherInfo(algorithm: string): CipherInfo | undefined;

/** The methods return undefined or false for failure, and `error` then says why. */
export class Cipher {
  constructor(algorithm: string, encrypts: boolean);
  configure(params: Params): boolean;
  start(key: Bytes, iv: Bytes): boolean;
  /** A number announces the length of the text, as CCM needs. */
  authenticate(data: Bytes | number): boolean;
  update(data: Bytes): Buffer | undefined;
  finish(): Buffer | undefined;
  tag(length: number): Buffer | undefined;
  error(fallback: string): Error;
}

export class Key {
  private constructor();
  /** OpenSSL's name: "RSA", "EC", "ED25519" and so on. */
  type(): string;
  /** Undefined if the key has no such parameter. */
  text(name: string): string | undefined;
  bytes(name: string): Buffer | undefined;
  number(name: string): Buffer | undefined;
  encode(
    part: Part,
    format: string,
    structure: string,
    cipher?: string,
    passphrase?: Bytes,
  ): Buffer;
  equals(other: Key): boolean;
}
export type Part = 'private' | 'public' | 'parameters';
export function decodeKey(data: Bytes, part: Part, format: string, passphrase?: Bytes): Key;
export function keyFromParams(type: string, part: Part, params: Params): Key;

export class Certificate {
  /** PEM or DER. */
  constructor(data: Bytes);
  pem(): string;
  subject(): string | undefined;
  issuer(): string | undefined;
  validFrom(): string;
  validTo(): string;
  serialNumber(): string;
  publicKey(): Key;
  isAuthority(): boolean;
  /** Each name's GEN_* type, and its bytes. */
  altNames(): [number, Buffer][];
  signedBy(key: Key): boolean;
  issuedBy(issuer: Certificate): boolean;
  /** These give the name that matched. */
  checkHost(name: string, flags: number): string | undefined;
  checkEmail(name: string, flags: number): string | undefined;
  checkIP(name: string, flags: number): string | undefined;
}

export function generateKey(done: Done, type: string, params: Params): any;
export function deriveBytes(done: Done, kdf: string, params: Params, length: number): any;

/** `params.digest` hashes the data first; with `signDigest` and `verifyDigest` that has been done. */
type KeyOperation = (done: Done, key: Key, params: Params, data: Bytes, signature?: Bytes) => any;
export const sign: KeyOperation,
  verify: KeyOperation,
  signDigest: KeyOperation,
  verifyDigest: KeyOperation;
export const encrypt: KeyOperation, decrypt: KeyOperation, recover: KeyOperation;
export function agree(done: Done, key: Key, params: Params, peer: Key): any;

/** Returns whether it could. */
export function loadLegacyProvider(): boolean;
