'use strict';
// Globals: crypto, Crypto, CryptoKey, SubtleCrypto

const { defineLazy, webInterface } = require('../internal/define');
const random = require('./random');

let made = false;

class Crypto {
  constructor() {
    if (made) throw require('../internal/errors').illegalConstructor();
    made = true;
  }

  get subtle() {
    return require('./subtle').subtle;
  }

  /** @param {unknown} array */
  getRandomValues(array) {
    return random.getRandomValues(array);
  }

  randomUUID() {
    return random.randomUUID();
  }
}
webInterface(Crypto);

module.exports = defineLazy(
  { Crypto, crypto: new Crypto() },
  {
    CryptoKey: () => require('./web-keys').CryptoKey,
    SubtleCrypto: () => require('./subtle').SubtleCrypto,
  },
);
