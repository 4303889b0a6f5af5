// Draws a grid, either as a picture or as an ARIA grid that takes digits.

import { make } from "./dom.js";
import { CLASSIC, unitsOf } from "./grid.js";

/** @typedef {import("./grid.js").Shape} Shape */
/**
 * @typedef {object} View
 * @property {number[]} cells in reading order, 0 for a blank
 * @property {number[]} [clues] where given, the other digits are drawn as entries
 * @property {number[]} [marks] pencil marks: bit d - 1 stands for digit d
 * @property {Set<number>} [wrong]
 * @property {string} [fault] what a wrong cell is called, if not "repeated"
 * @property {boolean} [flagBlanks]
 */

const DIGITS = [1, 2, 3, 4, 5, 6, 7, 8, 9];
/** On a side above 9, two keys this close in time make one number. */
const SECOND_KEY_MS = 1000;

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
    row.role = "row";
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
  const clue = Boolean(view.clues?.[cell]);
  const wrong = view.wrong?.has(cell) ?? false;
  const marks = digit ? [] : DIGITS.filter((d) => (view.marks?.[cell] ?? 0) & (1 << (d - 1)));
  element.textContent = digit ? String(digit) : "";
  if (marks.length > 0) {
    const spans = DIGITS.map((d) => make("span", "", marks.includes(d) ? String(d) : ""));
    element.appendChild(make("div", "marks")).append(...spans);
  }
  element.classList.toggle("entry", view.clues !== undefined && !clue);
  element.classList.toggle("wrong", wrong);
  element.classList.toggle("missing", !digit && Boolean(view.flagBlanks));
  const words = [
    digit || "empty",
    clue && "clue",
    wrong && (view.fault ?? "repeated"),
    marks.length && `marks ${marks.join(" ")}`,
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
  layOut(root, shape).forEach((element, cell) => paint(element, view, cell));
  return root;
}

/** A grid to type in, with a pad of digits for touch screens. */
export class Board {
  #root;
  #write;
  #shape = CLASSIC;
  /** @type {HTMLElement[]} */
  #elements = [];
  /** @type {number[]} */
  #digits = [];
  #selected = 0;
  /** @type {{cell: number, digit: number, time: number} | undefined} */
  #firstKey;

  /**
   * @param {HTMLElement} root
   * @param {HTMLElement} pad
   * @param {(cell: number, digit: number) => void} write called with 0 to erase
   */
  constructor(root, pad, write) {
    this.#root = root;
    this.#write = write;
    root.role = "grid";
    root.addEventListener("keydown", (event) => this.#press(event));
    for (const digit of [...DIGITS, 0]) {
      const button = pad.appendChild(
        make("button", digit ? "" : "erase", digit ? String(digit) : "Erase"),
      );
      button.addEventListener("click", () => write(this.#selected, digit));
      // A click leaves the focus on the grid, so the arrow keys go on working.
      button.addEventListener("mousedown", (event) => event.preventDefault());
    }
    this.#build(CLASSIC);
    this.show({ cells: Array(81).fill(0) });
  }

  /**
   * @param {View} view
   * @param {Shape} [shape]
   */
  show(view, shape = CLASSIC) {
    if (JSON.stringify(shape) !== JSON.stringify(this.#shape)) this.#build(shape);
    this.#digits = view.cells;
    this.#elements.forEach((element, cell) => {
      const { row, column } = unitsOf(shape, cell);
      element.ariaLabel = `Row ${row}, column ${column}: ${paint(element, view, cell)}`;
      element.ariaReadOnly = String(Boolean(view.clues?.[cell]));
      element.ariaInvalid = String(view.wrong?.has(cell) ?? false);
    });
    this.select(this.#selected);
  }

  /**
   * Moves the cursor, and the focus with it if the grid has the focus.
   * @param {number} selected
   */
  select(selected) {
    this.#selected = selected;
    const own = unitsOf(this.#shape, selected);
    const digit = this.#digits[selected];
    this.#elements.forEach((element, cell) => {
      const { row, column, box } = unitsOf(this.#shape, cell);
      element.tabIndex = cell === selected ? 0 : -1;
      element.ariaSelected = String(cell === selected);
      element.classList.toggle("peer", row === own.row || column === own.column || box === own.box);
      element.classList.toggle("twin", digit > 0 && this.#digits[cell] === digit);
    });
    if (this.#root.contains(document.activeElement)) this.focus();
  }

  focus() {
    this.#elements[this.#selected].focus();
  }

  /**
   * Lights up some cells, or none.
   * @param {(cell: number) => boolean} [isLit]
   */
  light(isLit = () => false) {
    this.#elements.forEach((element, cell) => element.classList.toggle("lit", isLit(cell)));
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
  }

  /**
   * @param {number} digit
   * @param {number} time
   */
  #type(digit, time) {
    const [cell, first] = [this.#selected, this.#firstKey];
    const joined =
      first?.cell === cell && time - first.time < SECOND_KEY_MS ? 10 * first.digit + digit : 0;
    const isSecond = joined > 9 && joined <= this.#shape.side;
    this.#firstKey = isSecond ? undefined : { cell, digit, time };
    this.#write(cell, isSecond ? joined : digit);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { side } = this.#shape;
    const at = this.#selected;
    const column = at % side;
    /** @type {Record<string, number>} */
    const moves = {
      ArrowLeft: column > 0 ? at - 1 : at,
      ArrowRight: column < side - 1 ? at + 1 : at,
      ArrowUp: at >= side ? at - side : at,
      ArrowDown: at + side < side * side ? at + side : at,
      Home: at - column,
      End: at - column + side - 1,
    };
    if (event.key in moves) this.select(moves[event.key]);
    else if (/^\d$/.test(event.key)) this.#type(Number(event.key), event.timeStamp);
    else if (["Backspace", "Delete", "."].includes(event.key)) this.#write(at, 0);
    else return;
    event.preventDefault();
  }
}
