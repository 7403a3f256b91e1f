'use strict';
// A signed mirror of Debian in a folder, for apt to read as a file: source.
const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { scratch } = require('./programs');

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const output = (program, ...words) => execFileSync(program, words, { stdio: 'pipe' });

function write(file, contents) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, contents);
}

class Mirror {
  // It lasts as long as test `t`. `env` makes it apt's only source, and trusts the key 'first'.
  constructor(t) {
    t.after(() => output('gpgconf', '--homedir', `${this.folder}/keys`, '--kill', 'gpg-agent'));
    const folder = (this.folder = scratch(t));
    fs.mkdirSync(`${folder}/keys`, { mode: 0o700 });
    this.root = `${folder}/debian`;
    write(`${folder}/first.gpg`, this.newKey('first'));
    this.sources = `${folder}/sources`;
    write(
      `${this.sources}/debian.sources`,
      `Types: deb\nURIs: file:${this.root}\nSuites: bookworm\nComponents: main\n`,
    );
    const settings = {
      'Etc::Parts': '/dev/null',
      'Etc::SourceList': '/dev/null',
      'Etc::SourceParts': this.sources,
      'State::Lists': folder,
      Cache: folder,
    };
    const lines = Object.entries(settings).map(([name, value]) => `Dir::${name} "${value}";\n`);
    write(`${folder}/apt.conf`, `${lines.join('')}APT::Sandbox::User "root";\n`);
    this.env = {
      APT_CONFIG: `${folder}/apt.conf`,
      DEBIAN_KEYRING: `${folder}/first.gpg`,
      DEBIAN_MIRROR: '',
      QUICKJS: '',
      LLHTTP: '',
    };
  }

  #gpg(...words) {
    return output('gpg', '--homedir', `${this.folder}/keys`, '--batch', '--yes', ...words);
  }

  // Returns a keyring that holds it.
  newKey(name) {
    this.#gpg('--passphrase', '', '--quick-generate-key', name, 'ed25519', 'sign', 'never');
    return this.#gpg('--export', name);
  }

  // Returns the package's entry for a suite's list.
  #build({ name, version, files }) {
    const tree = fs.mkdtempSync(`${this.folder}/package-`);
    const control = `Package: ${name}\nVersion: ${version}\nArchitecture: all\nDescription: a sample\n`;
    for (const [file, contents] of Object.entries({ ...files, 'DEBIAN/control': control }))
      write(path.join(tree, file), contents);
    fs.chmodSync(`${tree}/DEBIAN`, 0o755);
    const file = `${name}_${version}.deb`;
    output('dpkg-deb', '-Znone', '--build', tree, `${this.root}/${file}`);
    const bytes = fs.readFileSync(`${this.root}/${file}`);
    return `${control}Filename: ${file}\nSize: ${bytes.length}\nSHA256: ${sha256(bytes)}\n`;
  }

  publish(suite, packages, { key = 'first', codename = suite } = {}) {
    const folder = `${this.root}/dists/${suite}`;
    fs.mkdirSync(folder, { recursive: true });
    const processor = String(output('dpkg', '--print-architecture')).trim();
    const listName = `main/binary-${processor}/Packages`;
    const list = packages.map((each) => this.#build(each)).join('\n');
    write(`${folder}/${listName}`, list);
    const release = [
      `Suite: ${suite}\nCodename: ${codename}\nDate: Sat, 01 Jan 2022 00:00:00 UTC`,
      `Architectures: ${processor}\nComponents: main`,
      `SHA256:\n ${sha256(list)} ${list.length} ${listName}\n`,
    ];
    write(`${folder}/Release`, release.join('\n'));
    this.#gpg('-u', key, '-o', `${folder}/InRelease`, '--clearsign', `${folder}/Release`);
  }
}

module.exports = { Mirror };
