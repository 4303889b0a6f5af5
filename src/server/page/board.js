// Draws a grid, either as a picture or as an ARIA grid that takes digits.

import { make } from "./dom.js";
import { CLASSIC, LARGEST_DRAWN, arePeers, unitsOf } from "./grid.js";
import { Typist, destination } from "./keys.js";
import { dimUsedUp, fillPad } from "./pad.js";
import { spell } from "./symbols.js";

/** @typedef {import("./grid.js").Shape} Shape */
/**
 * @typedef {object} View
 * @property {number[]} cells in reading order, 0 for a blank
 * @property {number[]} [clues] where given, the other digits are drawn as entries
 * @property {number[]} [marks] pencil marks: bit d - 1 stands for digit d
 * @property {Set<number>} [wrong]
 * @property {string} [fault] what a wrong cell is called, if not "repeated"
 * @property {Set<number>} [mistakes] digits that are not the solution's
 * @property {Set<number>} [lit]
 * @property {Set<number>} [flagged] cells with a mark in their corner
 * @property {string} [flag] what that mark means
 * @property {string} [symbols]
 * @property {boolean} [flagBlanks]
 */

const DIGITS = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/**
 * Fills `root` with the empty cells of a shape, and returns them.
 * @param {HTMLElement} root
 * @param {Shape} shape
 */
function layOut(root, shape) {
  const { side } = shape;
  const boxAt = (/** @type {number} */ r, /** @type {number} */ c) =>
    unitsOf(shape, r * side + c).box;
  root.classList.add("board");
  root.style.setProperty("--side", String(side));
  root.replaceChildren();
  const cells = [];
  for (let r = 0; r < side; r++) {
    const row = root.appendChild(make("div", "row"));
    for (let c = 0; c < side; c++) {
      const cell = row.appendChild(make("div", "cell"));
      cell.classList.toggle("box-top", r > 0 && boxAt(r, c) !== boxAt(r - 1, c));
      cell.classList.toggle("box-left", c > 0 && boxAt(r, c) !== boxAt(r, c - 1));
      cells.push(cell);
    }
  }
  return cells;
}

/**
 * Draws one cell, and returns what it shows in words.
 * @param {HTMLElement} element
 * @param {View} view
 * @param {number} cell
 */
function paint(element, view, cell) {
  const digit = view.cells[cell];
  const clue = digit > 0 && view.clues?.[cell] === digit;
  const mistaken = view.mistakes?.has(cell) ?? false;
  const wrong = view.wrong?.has(cell) ?? false;
  const marks = digit ? [] : DIGITS.filter((d) => (view.marks?.[cell] ?? 0) & (1 << (d - 1)));
  element.textContent = digit ? spell(digit, view.symbols) : "";
  const symbol = (/** @type {number} */ d) => spell(d, view.symbols);
  const flagged = view.flagged?.has(cell) ?? false;
  if (marks.length > 0) {
    const spans = DIGITS.map((d) => make("span", "", marks.includes(d) ? symbol(d) : ""));
    element.appendChild(make("div", "marks")).append(...spans);
  }
  element.classList.toggle("entry", view.clues !== undefined && !clue);
  element.classList.toggle("wrong", wrong);
  element.classList.toggle("mistaken", mistaken);
  element.classList.toggle("flagged", flagged);
  element.classList.toggle("missing", !digit && Boolean(view.flagBlanks));
  const words = [
    digit ? spell(digit, view.symbols) : "empty",
    clue && "clue",
    mistaken && "wrong",
    wrong && (view.fault ?? "repeated"),
    marks.length && `marks ${marks.map(symbol).join(" ")}`,
    flagged && view.flag,
  ];
  return words.filter(Boolean).join(", ");
}

/**
 * A grid to look at.
 * @param {Shape} shape
 * @param {View} view
 * @param {string} label
 */
export function picture(shape, view, label) {
  const root = make("div", "small");
  root.role = "img";
  root.ariaLabel = label;
  layOut(root, shape).forEach((element, cell) => {
    paint(element, view, cell);
    element.classList.toggle("lit", view.lit?.has(cell) ?? false);
  });
  return root;
}

/**
 * The numbers of the rows or columns. Each cell's label has them too, for screen readers.
 * @param {"rows" | "columns"} kind
 * @param {number} side
 */
function axis(kind, side) {
  const element = make("div", `axis ${kind}`);
  element.ariaHidden = "true";
  for (let number = 1; number <= side; number++) element.append(make("span", "", String(number)));
  return element;
}

/** A grid to type in, with its coordinates and its pad. */
export class Board {
  #root;
  #pad;
  #write;
  #typist = new Typist();
  #shape = CLASSIC;
  /** @type {HTMLElement[]} */
  #elements = [];
  #selected = 0;
  /** @type {View} */
  view = { cells: Array(81).fill(0) };

  /**
   * @param {HTMLElement} root inside an element of class "frame"
   * @param {HTMLElement} pad
   * @param {(cell: number, digit: number) => void} write called with 0 to erase
   */
  constructor(root, pad, write) {
    this.#root = root;
    this.#pad = pad;
    this.#write = write;
    root.role = "grid";
    this.#build(CLASSIC);
    this.show(this.view);
  }

  /**
   * @param {View} view
   * @param {Shape} [shape]
   */
  show(view, shape = this.#shape) {
    const isNew =
      JSON.stringify(shape) !== JSON.stringify(this.#shape) || view.symbols !== this.view.symbols;
    this.view = view;
    if (shape.side > LARGEST_DRAWN) {
      this.#shape = shape;
      this.#elements = [];
      return;
    }
    if (isNew) this.#build(shape);
    this.#elements.forEach((element, cell) => {
      const { row, column } = unitsOf(shape, cell);
      element.ariaLabel = `Row ${row}, column ${column}: ${paint(element, view, cell)}`;
      element.ariaReadOnly = String(
        view.cells[cell] > 0 && view.clues?.[cell] === view.cells[cell],
      );
      element.ariaInvalid = String(element.matches(".wrong, .mistaken"));
    });
    dimUsedUp(this.#pad, view.cells, shape.side);
    this.light();
    this.select(this.#selected);
  }

  /** Keeps the digits, without what a verdict said of them. */
  dropMarks() {
    this.show({ ...this.view, wrong: undefined, lit: undefined });
  }

  /**
   * Moves the cursor, and the focus with it if the grid has the focus.
   * @param {number} selected
   */
  select(selected) {
    this.#selected = selected;
    const digit = this.view.cells[selected];
    this.#elements.forEach((element, cell) => {
      element.tabIndex = cell === selected ? 0 : -1;
      element.ariaSelected = String(cell === selected);
      element.classList.toggle("peer", arePeers(this.#shape, cell, selected));
      element.classList.toggle("twin", digit > 0 && this.view.cells[cell] === digit);
    });
    if (this.#root.contains(document.activeElement)) {
      this.#elements[selected].focus({ preventScroll: true });
    }
  }

  /**
   * Lights up some cells, or else those of the view.
   * @param {Set<number>} [cells]
   */
  light(cells = this.view.lit) {
    this.#elements.forEach((element, at) =>
      element.classList.toggle("lit", cells?.has(at) ?? false),
    );
  }

  /**
   * Moves or writes if the key says so, and then takes the focus.
   * @param {KeyboardEvent} event
   */
  press(event) {
    if (event.ctrlKey || event.metaKey || this.#elements.length === 0) return;
    const [at, { side }] = [this.#selected, this.#shape];
    const next = destination(event.key, at, side);
    const digit = this.#typist.digit(event, at, side, this.view.symbols);
    if (next === undefined && digit === undefined) return;
    event.preventDefault();
    if (next !== undefined) this.select(next);
    this.#elements[this.#selected].focus();
    // A held key would make a pencil mark flicker, and turn 1 into 11.
    if (digit !== undefined && !event.repeat) this.#write(at, digit);
  }

  /** @param {Shape} shape */
  #build(shape) {
    this.#shape = shape;
    this.#selected = 0;
    this.#elements = layOut(this.#root, shape);
    this.#elements.forEach((element, cell) => {
      element.role = "gridcell";
      element.addEventListener("focus", () => this.select(cell));
    });
    for (const row of this.#root.children) row.role = "row";
    const frame = this.#root.closest(".frame");
    frame?.querySelectorAll(".axis").forEach((old) => old.remove());
    frame?.append(axis("rows", shape.side), axis("columns", shape.side));
    fillPad(this.#pad, shape.side, this.view.symbols, (digit) =>
      this.#write(this.#selected, digit),
    );
  }
}
