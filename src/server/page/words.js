// Numbers, times and verdicts, put into words.

import { spell } from "./symbols.js";

const CELLS_NAMED = 4;

/** @type {Record<string, string>} */
const MEANINGS = {
  mismatch: "The solution changes a clue.",
  incomplete: "A cell is blank where none may be.",
  unsolvable: "No solution exists.",
  ambiguous: "More than one solution exists.",
  timeout: "The search ran out of time.",
  redundant: "It has one solution, but a clue is needless.",
};

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {import("./api.js").Cell} cell */
export const nameOf = ([row, column]) => `r${row}c${column}`;

/** @param {string[]} phrases about one cell each */
export function firstOf(phrases) {
  const rest = phrases.length - CELLS_NAMED;
  const named = phrases.slice(0, CELLS_NAMED).join("; ");
  return rest > 0 ? `${named}; and ${rest} more` : named;
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} text */
export function sentence(text) {
  return capital(text.endsWith(".") ? text : `${text}.`);
}

/** @param {number} seconds */
export function clock(seconds) {
  const two = (/** @type {number} */ part) => String(part % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}:${two(seconds)}`;
  return `${Math.floor(minutes / 60)}:${two(minutes)}:${two(seconds)}`;
}

/**
 * Why a grid failed, naming at most three of its repeats, or else the first other broken rule.
 * @param {import("./api.js").Verdict} verdict
 * @param {string} [symbols]
 */
export function reason({ status, message, conflicts = [], violations = [] }, symbols) {
  if (conflicts.length === 0 && violations.length > 0) {
    const more =
      violations.length > 1 ? ` ${count(violations.length - 1, "more broken rule")}.` : "";
    return sentence(violations[0].message) + more;
  }
  if (conflicts.length === 0) return capital(message ?? MEANINGS[status] ?? status);
  const named = conflicts
    .slice(0, 3)
    .map(({ unit, index, digit }) => `${spell(digit, symbols)} in ${unit} ${index}`);
  const rest = conflicts.length - named.length;
  return `Repeated: ${named.join(", ")}${rest > 0 ? ` and ${rest} more` : ""}.`;
}
