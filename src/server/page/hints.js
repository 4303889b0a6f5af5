// A hint in words, and the cells that it rests on.

import { placesOf } from "./grid.js";
import { sentenceItem } from "./lights.js";
import { count, firstOf, nameOf, sentence } from "./words.js";

/** @typedef {import("./api.js").Cell} Cell */
/** @typedef {{text: string, tone?: import("./dom.js").Tone, lit?: Set<number>, steps?: HTMLElement[]}} Remark */

/**
 * @param {import("./api.js").Step} step
 * @param {import("./board.js").Board} board
 * @returns {Remark}
 */
export function explainStep(
  { technique, last_technique, reason, cell, digit, cells, because },
  board,
) {
  const last = sentence(`${last_technique}: ${reason}`);
  const lit = [cell, ...cells];
  const steps = because.map((deduction) => {
    const about = [...deduction.cells, ...deduction.eliminations.map(({ cell }) => cell)];
    lit.push(...about);
    const words = sentence(`${deduction.technique}: ${deduction.text}`);
    return sentenceItem(words, board, placesOf(about, 9));
  });
  if (steps.length === 0) return { text: last, lit: placesOf(lit, 9) };
  steps.push(sentenceItem(last, board, placesOf([cell, ...cells], 9)));
  const text = `${nameOf(cell)} is ${digit}. It follows from the ${count(steps.length, "step")} below, of which the hardest is: ${technique}.`;
  return { text, lit: placesOf(lit, 9), steps };
}

/**
 * @param {Cell[]} cells
 * @param {boolean} isNews
 * @returns {Remark}
 */
export function explainMistakes(cells, isNews) {
  const what = cells.length === 1 ? "One of your digits is" : `${cells.length} of your digits are`;
  const cost = isNews ? "That counts as a hint." : "You knew that, so it costs no hint.";
  return { text: `${what} wrong: ${firstOf(cells.map(nameOf))}. ${cost}`, tone: "bad" };
}
