'use strict';

// Globals: navigator, Navigator

class Navigator {
  get hardwareConcurrency() {
    return require('../os').availableParallelism();
  }

  get language() {
    return 'en-US';
  }

  get languages() {
    return [this.language];
  }

  get platform() {
    return `Linux ${require('../os').machine()}`;
  }

  get userAgent() {
    return `Node.js/${parseInt(process.versions.node)}`;
  }
}
require('../internal/define').webInterface(Navigator);

module.exports = { Navigator, navigator: new Navigator() };
