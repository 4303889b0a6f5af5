// Digits in the user's own symbols. In `symbols` the k-th character stands for digit k; without
// it, digits are numbers.

import { toRows } from "./grid.js";

/**
 * @param {number} digit from 1
 * @param {string} [symbols]
 */
export function spell(digit, symbols = "") {
  return [...symbols][digit - 1] ?? String(digit);
}

/**
 * The digit that a character stands for, or 0.
 * @param {string} character
 * @param {string} symbols
 */
export function digitOf(character, symbols) {
  const all = [...symbols];
  if (all.includes(character)) return all.indexOf(character) + 1;
  return all.findIndex((symbol) => symbol.toLowerCase() === character.toLowerCase()) + 1;
}

/**
 * A grid as text that the service reads back.
 * @param {number[]} cells
 * @param {string} [symbols]
 */
export function toText(cells, symbols) {
  const blank = symbols?.includes(".") ? "_" : ".";
  return toRows(cells)
    .map((row) => row.map((digit) => (digit ? spell(digit, symbols) : blank)).join(" "))
    .join("\n");
}
