'use strict';

// What the user is told about a program: what could not go in, and which libraries it will want.

const { linkedLibraries } = require('./executable');
const { relative } = require('../path');
const { packageFolderOf } = require('./contents');

/** @import { Importer } from './collector' */
/** @import { Reference } from './references' */
/** @import { Contents } from './contents' */

const MAX_EXCERPT = 50;
const MAX_NAMES = 6;

/** Each library's files, its Debian package, and the features that load it. */
const LIBRARIES = /** @type {const} */ ([
  ['libcrypto.so.3', 'libssl3', /^(?:(?:node:)?crypto|node:tls|node:https|fetch|WebSocket)$/],
  ['libssl.so.3', 'libssl3, ca-certificates', /^(?:node:tls|node:https|fetch|WebSocket)$/],
  ['libsqlite3.so.0', 'libsqlite3-0', /^node:sqlite$/],
  ['libicui18n.so.*', 'libicu, 60 or later', /^(?:Intl|localeCompare|toLocale.*)$/],
]);

/** A failure that the user can mend, and that needs no stack. */
class CompileError extends Error {}

/** @param {string} path */
const shown = (path) => relative('.', path) || '.';

/** @param {string} word */
const forShell = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @type {(reference: Reference, importer: Importer) => string} */
const placeOf = ({ node }, { file, source }) =>
  `${shown(file)}:${source.slice(0, node.start).split('\n').length}`;

class Notes {
  /** @type {Set<string>} */
  #warnings = new Set();
  /** @type {Set<string>} */
  #optional = new Set();
  /** The packages that have had their warning. @type {Set<string>} */
  #missing = new Set();
  /** @type {Set<string>} */
  #computingPackages = new Set();
  /** Their warnings, until it is known whether anything else added them. @type {Map<string, string>} */
  #leftOut = new Map();
  /** The first file that uses each. @type {Map<string, string>} */
  #features = new Map();

  /** @param {string} feature @param {string} file */
  uses(feature, file) {
    if (!this.#features.has(feature)) this.#features.set(feature, file);
  }

  /** @param {string} file @param {{ message: string, stack?: string }} error */
  cannotParse(file, { message, stack }) {
    // The parser's place is in its message, and any other's in its stack.
    const [, reason, line] = /^(.*) \((\d+):\d+\)$/s.exec(message) ?? [
      '',
      message,
      stack?.split(`${file}:`)[1]?.split(':')[0],
    ];
    const text = `${shown(file)}${line ? `:${line}` : ''}: ${reason}`;
    if (!packageFolderOf(file)) throw new CompileError(text);
    this.#warnings.add(text);
  }

  /** @param {string} request @param {Reference} reference @param {Importer} importer */
  unresolved(request, reference, importer) {
    if (this.#missing.has(request)) return;
    if (!reference.isOptional && /^[^./]/.test(request)) this.#missing.add(request);
    if (!reference.isOptional)
      this.#warnings.add(`${placeOf(reference, importer)}: cannot find '${request}'`);
    // A package that tries files of its own is looking for a build for this system.
    else if (!reference.isDoubtful && !(/^[./]/.test(request) && packageFolderOf(importer.file)))
      this.#optional.add(request[0] === '/' ? shown(request) : request);
  }

  /** @param {Reference} reference @param {Importer} importer */
  computed(reference, importer) {
    if (reference.isDoubtful) return;
    const code = importer.source
      .slice(reference.node.start, reference.node.end)
      .replace(/\s+/g, ' ');
    const excerpt = code.length > MAX_EXCERPT ? `${code.slice(0, MAX_EXCERPT)}...` : code;
    // A package that loads plug-ins does so in many places, and one warning says it.
    const owner = packageFolderOf(importer.file);
    if (owner && this.#computingPackages.has(owner)) return;
    if (owner) this.#computingPackages.add(owner);
    this.#warnings.add(
      `${placeOf(reference, importer)}: cannot tell what ${reference.kind}(${excerpt}) loads; ` +
        'if the program needs it, add --include MODULE',
    );
  }

  /** @param {string} file @param {Reference} reference @param {Importer} importer */
  addon(file, reference, importer) {
    this.#warnings.add(
      `${placeOf(reference, importer)}: ${shown(file)} is a native addon, which Gyre cannot load`,
    );
  }

  /** @param {string} path @param {boolean} exists @param {Reference} reference @param {Importer} importer */
  leftOut(path, exists, reference, importer) {
    const advice = exists
      ? `is left out; if the program reads it, add --asset ${forShell(shown(path))}`
      : "does not exist, and a compiled program cannot write beside its code: use the working folder or the user's";
    if (!this.#leftOut.has(path))
      this.#leftOut.set(path, `${placeOf(reference, importer)}: ${shown(path)} ${advice}`);
  }

  /** The program's own come last, where they are seen. @param {Contents} contents */
  warnings({ files }) {
    // A folder of modules, as for a pattern, is there already.
    const isAdded = (/** @type {string} */ path) =>
      files.has(path) || [...files].some((file) => file.startsWith(`${path}/`));
    const leftOut = [...this.#leftOut].filter(([path]) => !isAdded(path)).map(([, text]) => text);
    const names = [...this.#optional.difference(this.#missing)].sort();
    const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
    const optional = `not installed, and so left out: ${names.slice(0, MAX_NAMES).join(', ')}${more}`;
    const isOwn = (/** @type {string} */ text) => Number(!packageFolderOf(`/${text}`));
    return [
      ...(names.length > 0 ? [`optional modules that are ${optional}`] : []),
      ...[...this.#warnings, ...leftOut].sort((a, b) => isOwn(a) - isOwn(b)),
    ];
  }

  /** @returns {[files: string, debianPackage: string, reason: string][]} */
  libraries() {
    const features = [...this.#features];
    return [
      [linkedLibraries().join(' '), 'libc6', 'always'],
      ...LIBRARIES.flatMap(([files, debianPackage, users]) =>
        features
          .filter(([feature]) => users.test(feature))
          .slice(0, 1)
          .map(
            ([feature, file]) =>
              /** @type {[string, string, string]} */ ([
                files,
                debianPackage,
                `if it reaches ${feature} in ${shown(file)}`,
              ]),
          ),
      ),
    ];
  }
}

module.exports = { CompileError, Notes, shown };
