// What the service read from the Check tab's text, and the digits typed on it since.

import { CLASSIC, LARGEST_DRAWN, shapeOf, toRows } from "./grid.js";
import { toText } from "./symbols.js";

/** @typedef {import("./api.js").Question} Question */

/** A cell has room for the marks 1 to 9. */
export const LARGEST_MARKED = 9;

/** Text that is read with one of these would be misread if it were written anew. */
const LAYOUT_SETTINGS = ["offset", "puzzle_column", "solution_column"];

/**
 * The request that reads a text. An empty one is an empty grid with the chosen boxes and symbols.
 * @param {string} text
 * @param {Record<string, string>} settings
 * @returns {Question}
 */
export function reading(text, { offset, ignore_unread, ...settings }) {
  const typed = { ...(offset && { offset: Number(offset) }), ...ignoring(ignore_unread) };
  if (text.trim()) return { grid: text, ...settings, ...typed };
  const { box, symbols } = settings;
  if (symbols) {
    const side = Math.min([...symbols].length, LARGEST_DRAWN);
    return { grid: toText(Array(side * side).fill(0), symbols), box, symbols };
  }
  const { side } = /^\dx\d$/.test(box) ? shapeOf(box) : CLASSIC;
  return { grid: toRows(Array(side * side).fill(0)), box };
}

/**
 * The field of a request for the tick box, whose setting is a text like the others.
 * @param {string} [ticked]
 */
function ignoring(ticked) {
  return ticked ? { ignore_unread: true } : {};
}

/**
 * The letters and digits of a text, but for those that may stand for a blank.
 * @param {string} text
 */
function essence(text) {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]|[0x]/gu, "");
}

export class Sheet {
  #text;
  #settings;

  /**
   * @param {string} text
   * @param {Record<string, string>} settings
   * @param {import("./api.js").Checked} reply
   */
  constructor(
    text,
    settings,
    { status, box, grid, puzzle, has_stored_solution, symbols, variant, notes = [] },
  ) {
    this.#text = text;
    this.#settings = settings;
    this.box = box;
    this.symbols = symbols;
    this.variant = variant;
    this.notes = notes;
    this.shape = shapeOf(box, variant?.regions);
    const isStored = puzzle && has_stored_solution && status === "valid";
    /** A right solution that a variant's notation holds. It is shown only on request. */
    this.storedSolution = isStored ? grid.flat() : undefined;
    this.cells = (isStored ? puzzle : grid).flat();
    /** Whether the board is a claimed solution that the text holds beside its puzzle. */
    this.isPair = puzzle !== undefined && !isStored;
    const hasLayout = text.trim() !== "" && LAYOUT_SETTINGS.some((name) => name in settings);
    const hasWords = essence(text) !== essence(toText(this.cells, symbols));
    const holdsMore = variant || puzzle || hasLayout || hasWords;
    /** Set where the text holds more than one bare grid. Typed digits are then kept beside it. */
    this.clues = holdsMore ? (variant?.clues ?? puzzle ?? grid).flat() : undefined;
    this.marks = variant?.candidates?.map((candidates) => marksOf(candidates, this.shape.side));
  }

  get blanks() {
    return this.cells.filter((digit) => digit === 0).length;
  }

  get isDrawn() {
    return this.shape.side <= LARGEST_DRAWN;
  }

  /** Whether this is a 9×9 grid under the classic rules alone. */
  get isClassic() {
    return this.box === "3x3" && !this.variant;
  }

  /**
   * Writes a digit (0 erases), and returns whether that was allowed.
   * @param {number} cell
   * @param {number} digit
   */
  write(cell, digit) {
    // A clue that the claimed solution has changed can be put right.
    const isFixed = this.clues?.[cell] && this.clues[cell] === this.cells[cell];
    if (!this.isDrawn || isFixed) return false;
    this.cells[cell] = digit;
    return true;
  }

  /** @param {number[]} cells the board as it was after some typing */
  takeDigits(cells) {
    this.cells = [...cells];
  }

  /**
   * The request that names the puzzle alone.
   * @returns {Question}
   */
  puzzle() {
    const { box, ignore_unread } = this.#settings;
    if (this.variant) return { grid: this.#text, box, ...ignoring(ignore_unread) };
    return { grid: toRows(this.clues ?? this.cells), box: this.box };
  }

  /**
   * The request that checks some digits under the puzzle's rules.
   * @param {number[]} [cells]
   * @returns {Question}
   */
  question(cells = this.cells) {
    if (this.clues) return { ...this.puzzle(), solution: toRows(cells) };
    return { grid: toRows(cells), box: this.box };
  }
}

/**
 * The marks that a puzzle gives. A cell shows none if it allows every digit.
 * @param {number[]} candidates
 * @param {number} side
 */
function marksOf(candidates, side) {
  return side > LARGEST_MARKED || candidates.length === side ? 0 : toMarks(candidates);
}

/** @param {number[]} digits */
export function toMarks(digits) {
  return digits.reduce((marks, digit) => marks | (1 << (digit - 1)), 0);
}
