// TLS on bytes in memory. Failures throw OpenSSL's errors.

type Bytes = ArrayBufferView;

export class Context {
  /** The versions are those on the wire, such as 0x0303; `options` are OpenSSL's SSL_OP_ bits. */
  constructor(minVersion: number, maxVersion: number, options: number);
  /** The certificate, then its chain. */
  setCert(pem: Bytes): void;
  setKey(pem: Bytes, passphrase: string): void;
  loadPKCS12(der: Bytes, passphrase: string): void;
  addCACert(pem: Bytes): void;
  addCRL(pem: Bytes): void;
  setDHParam(pem: Bytes): void;
  /** Lets a chain end at a trusted authority that is not a root. */
  allowPartialChain(): void;
  /** Trusts the system's authorities, and those in the file that NODE_EXTRA_CA_CERTS names. */
  addRootCerts(): void;
  /** One of OpenSSL's configuration commands, such as 'CipherString' or 'Groups'. */
  configure(command: string, value: string): void;
  setSessionIdContext(id: Bytes): void;
  setSessionTimeout(seconds: number): void;
}

export interface CertificateFacts {
  raw: Buffer;
  /** Each is a short name and its value. */
  subject: [string, string][];
  issuer: [string, string][];
  /** A number of GeneralName's choices, and the bytes of those that are plain. */
  altNames: [number, Buffer][];
  /** Object identifiers. */
  extendedUsage: string[];
  ca: boolean;
  /** These are for RSA and elliptic-curve keys. */
  bits?: number;
  pubkey?: Buffer;
  modulus?: string;
  exponent?: string;
  asn1Curve?: string;
  nistCurve?: string;
  valid_from: string;
  valid_to: string;
  serialNumber: Buffer;
}

export class Session {
  /** A server that `choosesContext` pauses its handshake once it knows the client's name for it. */
  constructor(context: Context, isServer: boolean, verifyMode: number, choosesContext: boolean);
  /** Bytes from the peer. */
  receive(bytes: Bytes): void;
  /** Bytes for the peer. */
  takeOutput(): Buffer | undefined;
  handshake(): 'done' | 'waiting' | 'choosing' | 'looking up';
  /** Lets a paused handshake go on, with another certificate if one is given. */
  choose(context: Context | undefined): void;
  /** Null once the peer has said that it is finished. */
  read(): Buffer | null | undefined;
  write(bytes: Bytes): void;
  shutdown(): void;
  /** Frees it now. Every method then returns undefined. */
  close(): void;

  setServername(name: string): void;
  /** Each name follows its length. */
  setProtocols(wire: Bytes): void;
  setSession(der: Bytes): void;
  getSession(): Buffer | undefined;
  /** A session that the server has offered since the last call. */
  takeNewSession(): Buffer | undefined;
  /** The id of the session that `takeNewSession` would give. */
  newSessionId(): Buffer | undefined;
  /** A server that `looksUp` pauses when a client names a session; one that `stores` reports new ones. */
  watch(logsKeys: boolean, looksUp: boolean, stores: boolean): void;
  /** The lines since the last call. */
  takeKeyLog(): string | undefined;
  /** The id that the handshake is paused for. */
  wantedSession(): Buffer | undefined;
  restoreSession(der: Bytes | undefined): void;
  /** Asks the server to staple an OCSP response, which `status` then gives. */
  requestStatus(): void;
  status(): Buffer | null | undefined;
  /** While a server is choosing: what the client wants a response about, if it does. */
  statusRequest(): [certificate: Buffer, issuer: Buffer | null] | undefined;
  setStatus(response: Bytes): void;
  /** OpenSSL's number and words for why the peer is not trusted. */
  verifyError(): [number, string] | undefined;
  /** The peer's chain, or with `own` this end's certificate. */
  certificates(own: boolean): CertificateFacts[] | undefined;
  describe():
    | {
        protocol: string;
        cipher?: { name: string; standardName: string; version: string };
        servername?: string;
        alpn?: string;
        reused: boolean;
      }
    | undefined;
  /** The peer's half of the key exchange. */
  ephemeralKey(): { type?: string; name?: string; size?: number } | undefined;
  setMaxSendFragment(bytes: number): boolean | undefined;
  finishedMessage(own: boolean): Buffer | undefined;
  exportKeyingMaterial(length: number, label: string, context: Bytes | undefined): Buffer;
}

export function cipherNames(context: Context): string[];
/** The file that holds the system's authorities. */
export function rootsFile(): string;

export const SSL_VERIFY_PEER: number;
export const SSL_VERIFY_FAIL_IF_NO_PEER_CERT: number;
