'use strict';
// Takes packages from any suite of a Debian mirror. apt does the fetching and checks the signatures,
// with the user's settings but in a folder of ours, so it needs no root and installs nothing.
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

/**
 * @typedef {{ name: string, folder: string }} Suite
 * @typedef {{ suite: string, version: string, root: string }} Unpacked
 */

// Oldest first, since a suite may hold the key of the next. The aliases outlive the names.
const SUITES = [
  'trixie-backports',
  'forky',
  'forky-backports',
  'stable-backports',
  'stable',
  'testing',
  'sid',
];

/**
 * The user's proxies and passwords apply; their hooks, keys and any laxity about signatures do not.
 * @param {string} folder
 * @param {string} [architecture] Debian's name for a processor, if not this one.
 */
function prepareApt(folder, architecture) {
  const settings = `
  #clear APT::Update;
  #clear APT::Default-Release;
  #clear APT::Architectures;
  APT::Update::Error-Mode "any";
  APT::Get::AllowUnauthenticated "false";
  Acquire::AllowInsecureRepositories "false";
  Acquire::AllowWeakRepositories "false";
  Acquire::Retries "1";
  Dir::Etc::SourceList "${folder}/sources.list";
  Dir::Etc::SourceParts "${folder}/empty";
  Dir::Etc::Trusted "${folder}/absent.gpg";
  Dir::Etc::TrustedParts "${folder}/keys";
  Dir::State::Lists "${folder}/lists";
  Dir::State::status "/dev/null";
  Dir::Cache "${folder}";
  Dir::Cache::pkgcache "packages.bin";
  Dir::Cache::srcpkgcache "";
  ${architecture ? `APT::Architecture "${architecture}";` : ''}
`;
  fs.writeFileSync(`${folder}/apt.conf`, settings.replace(/^ +/gm, ''));
  for (const name of ['empty', 'keys', 'lists/partial'])
    fs.mkdirSync(`${folder}/${name}`, { recursive: true });
}

/** @param {string} folder @param {string[]} command */
function apt(folder, [program, ...words], cwd = folder) {
  return spawnSync(program, ['-q', '-c', `${folder}/apt.conf`, ...words], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, LC_ALL: 'C' },
  });
}

/** Newest first. @param {Suite} suite @param {string} name */
function versionsIn(suite, name) {
  const { stdout } = apt(suite.folder, ['apt-cache', 'madison', name]);
  const rows = stdout.split('\n').map((line) => line.split('|').map((cell) => cell.trim()));
  return rows.filter((row) => row[0] === name).map((row) => row[1]);
}

/** @param {string} lists */
function codenameIn(lists) {
  const release = fs.readdirSync(lists).find((name) => name.endsWith('Release'));
  return release && /^Codename: (\S+)/m.exec(fs.readFileSync(`${lists}/${release}`, 'utf8'))?.[1];
}

/** The mirrors of Debian itself among apt's sources, in whichever format those are written. */
function findMirrors() {
  /** @param {string[]} words */
  const list = (...words) => {
    const format = [
      '--format',
      '$(REPO_URI) $(RELEASE)',
      'Identifier: Packages',
      'Component: main',
    ];
    const { stdout } = spawnSync('apt-get', ['indextargets', ...format, ...words], {
      encoding: 'utf8',
    });
    return (stdout ?? '').split('\n').map((line) => line.split(' '));
  };
  // Before the first `apt-get update`, only a suite's name tells whose it is.
  const debian = /^(bookworm|trixie|forky|duke|sid|(old)*stable|testing|unstable)$/;
  const labelled = list('Label: Debian').filter(([uri]) => uri !== '');
  const found = labelled.length
    ? labelled
    : list('--no-release-info').filter(([, suite]) => debian.test(suite));
  return [...new Set(found.map(([uri]) => uri))];
}

/** The line of apt's output that says the most, without any password. @param {string} stderr */
function complaintIn(stderr) {
  const lines = stderr
    .split('\n')
    .filter((line) => /^[EW]: (?!.*(unsandboxed|deprecated option))/.test(line));
  return (lines[0]?.slice(3) ?? stderr.trim()).replace(/\/\/[^/\s]*@/g, '//');
}

class Archive {
  /** Why a suite or a package could not be had. @type {string[]} */
  problems = [];
  /** By mirror and name; null for one that cannot be used. @type {Map<string, Suite | null>} */
  #suites = new Map();
  /** @type {string[] | undefined} */
  #mirrors;
  #folder;
  #folderCount = 0;
  #keyrings;
  #architecture;
  /** The suites whose keyring we have. @type {Set<Suite>} */
  #lenders = new Set();

  /**
   * @param {string} folder For apt's lists and the packages. The caller removes it.
   * @param {{ mirror?: string, keyring: string, architecture?: string }} options
   */
  constructor(folder, { mirror, keyring, architecture }) {
    this.#architecture = architecture;
    this.#folder = folder;
    this.#mirrors = mirror ? [mirror] : undefined;
    this.#keyrings = [keyring];
  }

  /**
   * Unpacks each version of a package in turn. A suite is read only when the caller gets that far.
   * @param {string} name
   * @returns {Generator<Unpacked>}
   */
  *versionsOf(name, suiteNames = SUITES) {
    const seen = new Set();
    for (const suite of this.#open(suiteNames)) {
      for (const version of versionsIn(suite, name).filter((each) => !seen.has(each))) {
        const root = this.#unpack(suite, name, version);
        if (root === null) continue;
        seen.add(version);
        yield { suite: suite.name, version, root };
      }
    }
    if (seen.size === 0) this.problems.push(`no suite that could be read has ${name}`);
  }

  /** @param {string[]} names @returns {Generator<Suite>} */
  *#open(names) {
    if (this.#mirrors === undefined) {
      this.#mirrors = findMirrors();
      if (this.#mirrors.length === 0) this.problems.push("apt's sources name no mirror of Debian");
    }
    for (const mirror of this.#mirrors) {
      for (const name of names) {
        const key = `${mirror} ${name}`;
        if (!this.#suites.has(key)) {
          // Reading it may lead here again, in search of its key.
          this.#suites.set(key, null);
          this.#suites.set(key, this.#read(mirror, name));
        }
        const suite = this.#suites.get(key);
        if (suite) yield suite;
      }
    }
  }

  /** @param {string} mirror @param {string} name @returns {Suite | null} */
  #read(mirror, name) {
    const folder = this.#newFolder();
    prepareApt(folder, this.#architecture);
    /** @param {string} target */
    const update = (target) => {
      // As a folder, since apt's signed-by option cannot take a path that has a space.
      for (const [index, file] of this.#keyrings.filter(fs.existsSync).entries())
        fs.writeFileSync(`${folder}/keys/${index}.gpg`, fs.readFileSync(file));
      fs.writeFileSync(`${folder}/sources.list`, `deb [target=${target}] ${mirror} ${name} main\n`);
      return apt(folder, ['apt-get', 'update']);
    };

    // The signed summary comes first: an alias of a suite that we have needs no list of 10 MB.
    let result = update('none');
    const lacksKey = () => result.status !== 0 && /NO_PUBKEY|Missing key/.test(result.stderr);
    while (lacksKey() && this.#borrowKeyring()) result = update('none');
    if (result.status === 0) {
      const key = `${mirror} ${codenameIn(`${folder}/lists`) ?? name}`;
      const known = this.#suites.get(key);
      if (known) return known;
      result = update('Packages');
      if (result.status === 0) {
        const suite = { name, folder };
        this.#suites.set(key, suite);
        return suite;
      }
    }
    this.problems.push(`${name}: ${result.error?.message ?? complaintIn(result.stderr)}`);
    return null;
  }

  /** Takes Debian's newer keys from the newest suite that the keys so far have vouched for. */
  #borrowKeyring() {
    const name = 'debian-archive-keyring';
    // Debian 12's keys will always vouch for Debian 13.
    for (const suite of [...this.#open(['trixie']), ...this.#suites.values()].reverse()) {
      if (suite === null || this.#lenders.has(suite)) continue;
      this.#lenders.add(suite);
      const [version] = versionsIn(suite, name);
      const root = version && this.#unpack(suite, name, version);
      const keyring = `${root}/usr/share/keyrings/${name}.gpg`;
      if (!root || !fs.existsSync(keyring)) continue;
      this.#keyrings.push(keyring);
      return true;
    }
    return false;
  }

  /** @param {Suite} suite @param {string} name @param {string} version */
  #unpack(suite, name, version) {
    const root = this.#newFolder();
    const { status, stderr } = apt(
      suite.folder,
      ['apt-get', 'download', `${name}=${version}`],
      root,
    );
    if (status !== 0) {
      this.problems.push(`${name} ${version}: ${complaintIn(stderr)}`);
      return null;
    }
    execFileSync('dpkg-deb', ['--extract', path.join(root, fs.readdirSync(root)[0]), root]);
    return root;
  }

  #newFolder() {
    const folder = path.join(this.#folder, String(this.#folderCount++));
    fs.mkdirSync(folder, { recursive: true });
    return folder;
  }
}

module.exports = { Archive };
