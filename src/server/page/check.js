// The Check tab: one grid or variant puzzle, each unit's verdict, and its solution.

import * as api from "./api.js";
import { Board } from "./board.js";
import { Message, find, make, onClick } from "./dom.js";
import { draw } from "./drawing.js";
import { CLASSIC, LARGEST_DRAWN, blamed, indexOf, shapeOf, toRows, unitsOf } from "./grid.js";
import { legendOf, rulesOf } from "./variant.js";
import { capital, count, reason, sentence } from "./words.js";

const EXAMPLE =
  "53..7....\n6..195...\n.98....6.\n8...6...3\n4..8.3..1\n7...2...6\n.6....28.\n...419..5\n....8..79";
const TYPING_PAUSE_MS = 150;
const HEADINGS = { row: "Rows", column: "Columns", box: "Boxes" };

const text = find("grid-text", HTMLTextAreaElement);
const frame = find("check-frame", HTMLElement);
const grid = find("check-board", HTMLElement);
const units = find("units", HTMLElement);
const solveButton = find("solve", HTMLButtonElement);
const status = new Message("check-status");
const notes = new Message("check-notes");
const board = new Board(grid, find("check-pad", HTMLElement), write);
const asking = new api.Latest();

let shape = CLASSIC;
/** @type {number[] | undefined} The grid in the text box, once the service has read it. */
let cells;
/**
 * Set while the text is a variant. Its rules are in the text, so typed digits are kept beside it.
 * @type {{text: string, clues?: number[], marks?: number[]} | undefined}
 */
let puzzle;
let pause = 0;

export function openCheck() {
  text.addEventListener("input", () => {
    asking.cancel();
    hold(undefined);
    clearTimeout(pause);
    pause = setTimeout(check, TYPING_PAUSE_MS);
  });
  grid.addEventListener("paste", (event) => {
    event.preventDefault();
    load(event.clipboardData?.getData("text") ?? "");
  });
  onClick("solve", solve);
  onClick("example", () => load(EXAMPLE));
  onClick("clear", () => load(""));
  load(text.value || EXAMPLE);
}

/** @param {number[] | undefined} read */
function hold(read) {
  cells = read;
  solveButton.disabled = !read;
  frame.classList.toggle("stale", !read);
  if (!read) puzzle = undefined;
}

/** @param {string} value */
function load(value) {
  text.value = value;
  hold(undefined);
  check();
}

/**
 * A digit typed on a classic grid rewrites the text, so the two always agree.
 * @param {number} cell
 * @param {number} digit
 */
function write(cell, digit) {
  if (!cells || digit > shape.side || shape.side > LARGEST_DRAWN || puzzle?.clues?.[cell]) return;
  cells[cell] = digit;
  if (!puzzle) {
    text.value = toRows(cells)
      .map((row) => row.map((value) => value || ".").join(" "))
      .join("\n");
  }
  check();
}

/**
 * Takes on the grid and the rules that the service read from a text.
 * @param {string} source
 * @param {api.Checked} verdict
 */
function adopt(source, { box, grid: rows, part, variant, notes: remarks = [] }) {
  shape = shapeOf(box, variant?.regions);
  hold(rows.flat());
  if (variant || remarks.length > 0) {
    // Where the text holds a solution, that is the reply's grid.
    const clues = variant?.clues.flat() ?? (part === "solution" ? undefined : rows.flat());
    puzzle = { text: source, clues, marks: variant?.candidates?.map(marksOf) };
  }
  frame.hidden = shape.side > LARGEST_DRAWN;
  drawRules(variant ? rulesOf(variant, shape) : []);
  notes.say(remarks.map(sentence).join(" "), "warn");
}

/**
 * A cell has room for the marks 1 to 9, and shows none if it allows every digit.
 * @param {number[]} candidates
 */
function marksOf(candidates) {
  if (shape.side > 9 || candidates.length === shape.side) return 0;
  return candidates.reduce((marks, digit) => marks | (1 << (digit - 1)), 0);
}

/**
 * The request that checks some digits under the rules of the text.
 * @param {api.Rows} rows
 */
function request(rows) {
  return puzzle ? { grid: puzzle.text, solution: rows } : { grid: rows };
}

async function check() {
  clearTimeout(pause);
  try {
    let verdict;
    if (puzzle && cells) verdict = await api.check(request(toRows(cells)), asking.next());
    else {
      const source = text.value;
      verdict = await api.check(
        { grid: source.trim() ? source : toRows(Array(81).fill(0)) },
        asking.next(),
      );
      adopt(source, verdict);
    }
    show(cells ?? [], verdict);
  } catch (error) {
    status.fail(error);
    if (cells) return;
    drawVerdicts({ units: [] });
    drawRules([]);
    notes.say("");
  }
}

/**
 * @param {number[]} digits
 * @param {api.Checked} verdict
 */
function show(digits, verdict) {
  const { clues, marks } = puzzle ?? {};
  const wrong = blamed(verdict, shape.side);
  const fault = puzzle && "breaks a rule";
  if (!frame.hidden) board.show({ cells: digits, clues, marks, wrong, fault }, shape);
  drawVerdicts(verdict);
  const blanks = digits.filter((digit) => digit === 0).length;
  const kept = puzzle ? "no rule is broken" : "no repeats";
  // A board that is sent as a solution is "incomplete" until its last cell is filled.
  const isValid = verdict.status === "valid" || (puzzle && verdict.status === "incomplete");
  if (marks && verdict.status === "mismatch")
    status.say("A digit is not among its cell’s candidates.", "bad");
  else if (!isValid) status.say(reason(verdict), "bad");
  else if (blanks > 0) status.say(`Valid so far: ${kept}, ${count(blanks, "blank")}.`, "good");
  else status.say("Valid: a complete solution.", "good");
}

async function solve() {
  if (!cells) return;
  const clues = puzzle ? puzzle.clues : cells;
  const grid = puzzle?.text ?? toRows(cells);
  const signal = asking.next();
  status.say("Solving…");
  try {
    let reply = await api.solve({ grid, unique: true }, signal);
    const several = reply.status === "ambiguous";
    if (several && !reply.solution) reply = await api.solve({ grid }, signal);
    if (!reply.solution) return status.say(reason(reply), "bad");
    const verdict = await api.check(request(reply.solution), signal);
    board.show({ cells: reply.solution.flat(), clues }, shape);
    drawVerdicts(verdict);
    if (several) status.say("Solved, but this is one of several solutions.", "warn");
    else status.say("Solved. This is the only solution.", "good");
  } catch (error) {
    status.fail(error);
  }
}

/** @param {api.Constraint[]} rules */
function drawRules(rules) {
  draw(frame, rules, shape.side);
  const items = legendOf(rules).map(({ rule, text, cells }) => {
    const item = sentenceItem(text, cells);
    item.dataset.rule = rule;
    return item;
  });
  find("legend", HTMLElement).replaceChildren(...items);
  find("rules", HTMLElement).hidden = items.length === 0;
}

/** @param {{units: api.UnitReport[], violations?: api.Violation[]}} verdict */
function drawVerdicts({ units, violations = [] }) {
  const items = violations.map(({ message, cells }) => sentenceItem(sentence(message), cells));
  find("violations", HTMLElement).replaceChildren(...items);
  drawUnits(units);
}

/**
 * A list item that lights up the cells that its sentence is about.
 * @param {string} words
 * @param {api.Cell[]} about
 */
function sentenceItem(words, about) {
  if (about.length === 0) return make("li", "", words);
  const item = make("li");
  const lit = new Set(about.map((cell) => indexOf(cell, shape.side)));
  lightFrom(item.appendChild(make("button", "", words)), (cell) => lit.has(cell));
  return item;
}

/**
 * @param {HTMLElement} button
 * @param {(cell: number) => boolean} isLit
 */
function lightFrom(button, isLit) {
  for (const type of ["pointerenter", "focus", "click"])
    button.addEventListener(type, () => board.light(isLit));
  for (const type of ["pointerleave", "blur"]) button.addEventListener(type, () => board.light());
}

/** @param {api.UnitReport[]} reports */
function drawUnits(reports) {
  const groups = Object.entries(HEADINGS).map(([kind, heading]) => {
    const group = make("div", "unit-group");
    const buttons = reports.filter(({ unit }) => unit === kind).map(unitButton);
    group.append(make("h3", "", heading), ...buttons);
    group.hidden = buttons.length === 0;
    return group;
  });
  board.light();
  units.replaceChildren(...(reports.length > 0 ? groups : []));
  // The service's standing pool of workers is for classic 9×9 grids alone.
  find("units-title", HTMLElement).textContent =
    reports.length === 27 && !puzzle ? "The 27 workers’ verdicts" : "Each unit’s verdict";
}

/** @param {api.UnitReport} report */
function unitButton(report) {
  const { unit, index, ok, blanks } = report;
  const button = make("button", "unit", String(index));
  button.dataset.tone = ok ? "good" : "bad";
  button.append(make("span", "", ok ? "✓" : "✕"));
  button.title = `${capital(unit)} ${index}: ${ok ? "no repeat" : "a digit repeats"}, ${count(blanks, "blank")}`;
  button.ariaLabel = button.title;
  lightFrom(button, (cell) => unitsOf(shape, cell)[unit] === index);
  return button;
}
