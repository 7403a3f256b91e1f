'use strict';

// Line editing on a terminal, with Emacs's keys. The text and cursor are the interface's own `line`
// and `cursor`, which prompt libraries read and set.

const { clearScreenDown, cursorTo, moveCursor } = require('./cursor');
const { displayWidth, graphemesOf, positionAfter } = require('./width');

/** @typedef {import('./keys').Key} Key */

const WORD_BEFORE = /^\s*(?:[^\w\s]+|\w+)?/;
const WORD_AFTER = /^(?:\s+|[^\w\s]+|\w+)\s*/;
const LONGEST_GRAPHEME = 64;

class Editor {
  /** The row, within the prompt and line, that the cursor is on. */
  row = 0;
  killed = '';
  /** @type {[line: string, cursor: number][]} */ undoStack = [];
  historyIndex = -1;
  /** @type {string | undefined} What was typed before the history was browsed. */ typed;
  /** @type {Key | undefined} */ previousKey;
  returnTime = -Infinity;

  /** @param {import('./interface').Reader} reader */
  constructor(reader) {
    this.reader = reader;
  }

  /** @param {number} offset In the line. */
  positionOf(offset) {
    const { reader } = this;
    return positionAfter(
      reader.getPrompt() + reader.line.slice(0, offset),
      reader.columns,
      reader.tabSize,
    );
  }

  redraw() {
    const { reader } = this;
    const { output } = reader;
    const end = this.positionOf(reader.line.length);
    const cursor = this.positionOf(reader.cursor);
    moveCursor(output, 0, -this.row);
    cursorTo(output, 0);
    clearScreenDown(output);
    reader._writeToOutput(reader.getPrompt() + reader.line);
    // A terminal wraps only when the next character comes.
    if (end.cols === 0) reader._writeToOutput(' ');
    cursorTo(output, cursor.cols);
    moveCursor(output, 0, cursor.rows - end.rows);
    this.row = cursor.rows;
  }

  /** @param {number} offset */
  moveTo(offset) {
    const { reader } = this;
    const from = this.positionOf(reader.cursor);
    const to = this.positionOf((reader.cursor = offset));
    if (from.rows === to.rows) moveCursor(reader.output, to.cols - from.cols, 0);
    else this.redraw();
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {string} [text]
   */
  replace(start, end, text = '') {
    const { reader } = this;
    if (start === end && text === '') return;
    const { line, cursor } = reader;
    if (this.undoStack.push([line, cursor]) > 2048) this.undoStack.shift();
    reader.line = line.slice(0, start) + text + line.slice(end);
    reader.cursor = start + text.length;
    const fits =
      reader.columns === Infinity ||
      reader.getPrompt().length + reader.line.length < reader.columns / 2;
    if (start === line.length && (fits || this.positionOf(reader.cursor).rows === this.row))
      reader._writeToOutput(text);
    else this.redraw();
  }

  /** @param {string} text */
  insert(text) {
    this.replace(this.reader.cursor, this.reader.cursor, text);
  }

  /** @param {number} offset Deletes from the cursor to here, and keeps the text for `yank`. */
  kill(offset) {
    const [start, end] = [offset, this.reader.cursor].sort((a, b) => a - b);
    this.killed = this.reader.line.slice(start, end) || this.killed;
    this.replace(start, end);
  }

  undo() {
    const state = this.undoStack.pop();
    if (!state) return;
    [this.reader.line, this.reader.cursor] = state;
    this.redraw();
  }

  /** @param {-1 | 1} direction */
  characterEdge(direction) {
    const { line, cursor } = this.reader;
    const near = graphemesOf(line.substring(cursor, cursor + direction * LONGEST_GRAPHEME));
    return cursor + direction * (near.at(direction < 0 ? -1 : 0)?.length ?? 0);
  }

  /** @param {-1 | 1} direction */
  wordEdge(direction) {
    const { line, cursor } = this.reader;
    const match =
      direction > 0
        ? WORD_AFTER.exec(line.slice(cursor))
        : WORD_BEFORE.exec([...line.slice(0, cursor)].reverse().join(''));
    return cursor + direction * (match?.[0].length ?? 0);
  }

  /** @param {-1 | 1} step 1 goes to the next older entry that starts with what was typed. */
  stepThroughHistory(step) {
    const { reader } = this;
    const { history } = reader;
    const typed = (this.typed ??= reader.line);
    let index = this.historyIndex + step;
    while (
      index in history &&
      (!history[index].startsWith(typed) || history[index] === reader.line)
    )
      index += step;
    if (index < -1 || index >= history.length) return;
    this.historyIndex = index;
    reader.line = history[index] ?? typed;
    reader.cursor = reader.line.length;
    this.redraw();
  }

  /** @param {string} line */
  remember(line) {
    const { reader } = this;
    const { history, historySize } = reader;
    if (line.trim() === '' || historySize === 0) return;
    if (history[0] !== line) {
      if (reader.removeHistoryDuplicates && history.includes(line))
        history.splice(history.indexOf(line), 1);
      history.unshift(line);
      history.splice(historySize);
    }
    reader.emit('history', history);
  }

  /** Leaves the line on the screen and starts a new one. */
  finishLine() {
    const { reader } = this;
    this.moveTo(reader.line.length);
    reader._writeToOutput('\r\n');
    reader.line = '';
    reader.cursor = this.row = 0;
    this.undoStack = [];
  }

  submit() {
    const { line } = this.reader;
    this.remember(line);
    this.finishLine();
    this.reader._onLine(line);
  }

  /** @param {boolean} shouldList */
  complete(shouldList) {
    const { reader } = this;
    reader.pause();
    reader.completer?.(reader.line.slice(0, reader.cursor), (error, [choices, stem] = [[], '']) => {
      reader.resume();
      if (error) return reader._writeToOutput(`Tab completion error: ${error}`);
      const sorted = choices.filter(Boolean).sort();
      let common = sorted[0] ?? '';
      while (!(sorted.at(-1) ?? '').startsWith(common)) common = common.slice(0, -1);
      if (common.length > stem.length && common.startsWith(stem))
        return this.insert(common.slice(stem.length));
      if (common && !stem.startsWith(common))
        return this.replace(reader.cursor - stem.length, reader.cursor, common);
      return shouldList && sorted.length > 0 ? this.list(choices.filter(Boolean)) : undefined;
    });
  }

  /** @param {string[]} choices */
  list(choices) {
    const { reader } = this;
    const width = choices.reduce((most, choice) => Math.max(most, displayWidth(choice)), 0) + 2;
    const perRow = Number.isFinite(reader.columns) ? Math.floor(reader.columns / width) || 1 : 1;
    const cells = choices.map((choice, i) =>
      (i + 1) % perRow === 0 || i === choices.length - 1
        ? `${choice}\r\n`
        : choice + ' '.repeat(width - displayWidth(choice)),
    );
    reader._writeToOutput(`\r\n${cells.join('')}\r\n`);
    this.row = 0;
    this.redraw();
  }

  suspend() {
    const { reader } = this;
    if (reader.emit('SIGTSTP')) return;
    process.once('SIGCONT', () => {
      if (!reader.paused) reader.pause().emit('SIGCONT');
      reader._setRawMode(true);
      this.redraw();
    });
    reader._setRawMode(false);
    process.kill(process.pid, 'SIGTSTP');
  }

  /**
   * @param {string | undefined} text
   * @param {Key} key
   */
  press(text, key) {
    const chord = `${key.ctrl ? 'C-' : key.meta ? 'M-' : ''}${key.name}`;
    const action = key.sequence === '\x1f' ? KEYS.undo : KEYS[chord];
    if (action !== KEYS.up && action !== KEYS.down)
      [this.typed, this.historyIndex] = [undefined, -1];
    if (action) action(this);
    else if (text && !key.ctrl && !key.meta) this.type(text);
    this.previousKey = key;
  }

  /** @param {string} text */
  type(text) {
    for (const [index, part] of text.split(/\r\n|[\r\n]/).entries()) {
      if (index > 0) this.submit();
      this.insert(part);
    }
  }
}

/** @type {Record<string, (editor: Editor) => unknown>} */
const KEYS = Object.create(null);

/** @type {[chords: string, action: (editor: Editor) => unknown][]} */
const BINDINGS = [
  ['left C-b', (editor) => editor.moveTo(editor.characterEdge(-1))],
  ['right C-f', (editor) => editor.moveTo(editor.characterEdge(1))],
  ['C-left M-left M-b', (editor) => editor.moveTo(editor.wordEdge(-1))],
  ['C-right M-right M-f', (editor) => editor.moveTo(editor.wordEdge(1))],
  ['home C-a', (editor) => editor.moveTo(0)],
  ['end C-e', (editor) => editor.moveTo(editor.reader.line.length)],
  ['backspace C-h', (editor) => editor.replace(editor.characterEdge(-1), editor.reader.cursor)],
  ['delete', (editor) => editor.replace(editor.reader.cursor, editor.characterEdge(1))],
  ['C-w C-backspace M-backspace', (editor) => editor.kill(editor.wordEdge(-1))],
  ['M-d C-delete M-delete', (editor) => editor.kill(editor.wordEdge(1))],
  ['C-u', (editor) => editor.kill(0)],
  ['C-k', (editor) => editor.kill(editor.reader.line.length)],
  ['C-y', (editor) => editor.insert(editor.killed)],
  ['undo', (editor) => editor.undo()],
  ['up C-p', (editor) => editor.stepThroughHistory(1)],
  ['down C-n', (editor) => editor.stepThroughHistory(-1)],
  ['C-c', ({ reader }) => reader.emit('SIGINT') || reader.close()],
  ['C-d', (editor) => (editor.reader.line === '' ? editor.reader.close() : KEYS.delete(editor))],
  ['C-z', (editor) => editor.suspend()],
  [
    'C-l',
    (editor) => {
      editor.reader.output?.write('\x1b[1;1H\x1b[0J');
      editor.redraw();
    },
  ],
  [
    'return',
    (editor) => {
      editor.returnTime = Date.now();
      editor.submit();
    },
  ],
  [
    'enter',
    (editor) => {
      const endsCrlf =
        editor.previousKey?.name === 'return' &&
        Date.now() - editor.returnTime <= editor.reader.crlfDelay;
      if (!endsCrlf) editor.submit();
    },
  ],
  [
    'tab',
    (editor) => {
      if (!editor.reader.completer || !editor.reader.isCompletionEnabled) editor.insert('\t');
      else editor.complete(editor.previousKey?.name === 'tab');
    },
  ],
];
for (const [chords, action] of BINDINGS)
  for (const chord of chords.split(' ')) KEYS[chord] = action;

module.exports = { Editor };
