'use strict';
// What `make package` has written.
const fs = require('node:fs');
const path = require('node:path');
const { root } = require('../support/programs');

const folder = path.join(root, 'build/package');

const released = (ending) =>
  path.join(
    folder,
    fs.readdirSync(folder).find((name) => name.endsWith(ending)),
  );

const officialNode = (arch) => path.join(__dirname, `node_modules/node-linux-${arch}/bin/node`);

module.exports = { released, officialNode };
