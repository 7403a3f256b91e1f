'use strict';

// The columns and rows that text takes on a terminal.

const GRAPHEME =
  /\r\n|\p{Cc}|(?:\p{RI}\p{RI}|\p{ExtPict}(?:[\p{M}\p{EMod}]*\u200d\p{ExtPict})*|[\u1100-\u115f]+[\u1160-\u11ff]*|[^])(?:\p{M}|\p{EMod}|\u200c|\u200d|[\u{e0020}-\u{e007f}])*/gu;
const ESCAPE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))/g;
const INVISIBLE = /^[\p{Cc}\p{Cf}\p{Mn}\p{Me}]/u;
const WIDE =
  /^[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\ua960-\ua97f\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;

/** @param {string} text */
const graphemesOf = (text) => text.match(GRAPHEME) ?? [];

/** @param {string} grapheme */
const widthOf = (grapheme) => (INVISIBLE.test(grapheme) ? 0 : WIDE.test(grapheme) ? 2 : 1);

/** @param {string} text */
function displayWidth(text) {
  if (/^[ -~]*$/.test(text)) return text.length;
  return graphemesOf(text.replace(ESCAPE, '')).reduce(
    (sum, grapheme) => sum + widthOf(grapheme),
    0,
  );
}

/**
 * Where the cursor stands after `text` is written from a line's start.
 * @param {string} text
 * @param {number} columns
 * @param {number} tabSize
 */
function positionAfter(text, columns, tabSize) {
  let rows = 0;
  let cols = 0;
  for (const grapheme of graphemesOf(text.replace(ESCAPE, ''))) {
    const isBreak = grapheme.endsWith('\n');
    const width = grapheme === '\t' ? tabSize - (cols % tabSize) : widthOf(grapheme);
    if (isBreak || cols + width > columns) [rows, cols] = [rows + 1, 0];
    cols += width;
  }
  return cols >= columns ? { cols: 0, rows: rows + 1 } : { cols, rows };
}

module.exports = { displayWidth, graphemesOf, positionAfter };
