// A hint in words, and the cells that it rests on.

import { placesOf } from "./grid.js";
import { sentenceItem } from "./lights.js";
import { count, sentence } from "./words.js";

/** @typedef {import("./api.js").Cell} Cell */
/** @typedef {{text: string, tone?: import("./dom.js").Tone, lit?: Set<number>, steps?: HTMLElement[]}} Remark */

const MISTAKES_NAMED = 3;

/**
 * @param {import("./api.js").Step} step
 * @param {import("./board.js").Board} board
 * @returns {Remark}
 */
export function explainStep({ technique, reason, cell, cells, because }, board) {
  const lit = [cell, ...cells];
  const steps = because.map((deduction) => {
    const about = [...deduction.cells, ...deduction.eliminations.map(({ cell }) => cell)];
    lit.push(...about);
    const words = sentence(`${deduction.technique}: ${deduction.text}`);
    return sentenceItem(words, board, placesOf(about, 9));
  });
  const lead = steps.length > 0 ? ` It follows from ${count(steps.length, "step")}:` : "";
  return { text: sentence(`${technique}: ${reason}`) + lead, lit: placesOf(lit, 9), steps };
}

/**
 * @param {Cell[]} cells
 * @returns {Remark}
 */
export function explainMistakes(cells) {
  const names = cells.slice(0, MISTAKES_NAMED).map(([row, column]) => `r${row}c${column}`);
  const rest = cells.length > names.length ? ` and ${cells.length - names.length} more` : "";
  const what = cells.length === 1 ? "One of your digits is" : `${cells.length} of your digits are`;
  return { text: `${what} wrong: ${names.join(", ")}${rest}. That counts as a hint.`, tone: "bad" };
}
