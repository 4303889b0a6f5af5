// Buttons and sentences that light up the cells that they are about.

import { make } from "./dom.js";

/** @typedef {import("./board.js").Board} Board */

/**
 * @param {HTMLElement} button
 * @param {Board} board
 * @param {Set<number>} cells
 */
export function lightFrom(button, board, cells) {
  for (const type of ["pointerenter", "focus", "click"])
    button.addEventListener(type, () => board.light(cells));
  for (const type of ["pointerleave", "blur"]) button.addEventListener(type, () => board.light());
}

/**
 * A list item that lights up its cells.
 * @param {string} words
 * @param {Board} board
 * @param {Set<number>} cells
 */
export function sentenceItem(words, board, cells) {
  if (cells.size === 0) return make("li", "", words);
  const item = make("li");
  lightFrom(item.appendChild(make("button", "", words)), board, cells);
  return item;
}
