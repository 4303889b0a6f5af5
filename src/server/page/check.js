// The Check tab: one grid, each unit's verdict, and its solution.

import * as api from "./api.js";
import { Board } from "./board.js";
import { Message, find, make, onClick } from "./dom.js";
import { CLASSIC, LARGEST_DRAWN, blamed, shapeOf, toRows } from "./grid.js";
import { capital, count, reason } from "./words.js";

const EXAMPLE =
  "53..7....\n6..195...\n.98....6.\n8...6...3\n4..8.3..1\n7...2...6\n.6....28.\n...419..5\n....8..79";
const TYPING_PAUSE_MS = 150;
const HEADINGS = { row: "Rows", column: "Columns", box: "Boxes" };

const text = find("grid-text", HTMLTextAreaElement);
const grid = find("check-board", HTMLElement);
const units = find("units", HTMLElement);
const solveButton = find("solve", HTMLButtonElement);
const status = new Message("check-status");
const board = new Board(grid, find("check-pad", HTMLElement), write);
const asking = new api.Latest();

let shape = CLASSIC;
/** @type {number[] | undefined} The grid in the text box, once the service has read it. */
let cells;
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
  grid.classList.toggle("stale", !read);
}

/** @param {string} value */
function load(value) {
  text.value = value;
  hold(undefined);
  check();
}

/**
 * A digit typed on the grid rewrites the text, so the two always agree.
 * @param {number} cell
 * @param {number} digit
 */
function write(cell, digit) {
  if (!cells || digit > shape.side || shape.side > LARGEST_DRAWN) return;
  cells[cell] = digit;
  text.value = toRows(cells)
    .map((row) => row.map((value) => value || ".").join(" "))
    .join("\n");
  check();
}

async function check() {
  clearTimeout(pause);
  try {
    const request = { grid: text.value.trim() ? text.value : toRows(Array(81).fill(0)) };
    const verdict = await api.check(request, asking.next());
    shape = shapeOf(verdict.box);
    const read = verdict.grid.flat();
    hold(read);
    grid.hidden = shape.side > LARGEST_DRAWN;
    if (!grid.hidden) board.show({ cells: read, wrong: blamed(verdict, shape.side) }, shape);
    drawUnits(verdict.units);
    const blanks = read.filter((digit) => digit === 0).length;
    if (verdict.status !== "valid") status.say(reason(verdict), "bad");
    else if (blanks > 0) status.say(`Valid so far: no repeats, ${count(blanks, "blank")}.`, "good");
    else status.say("Valid: a complete solution.", "good");
  } catch (error) {
    status.fail(error);
    if (!cells) drawUnits([]);
  }
}

async function solve() {
  if (!cells) return;
  const clues = cells;
  const signal = asking.next();
  status.say("Solving…");
  try {
    let reply = await api.solve({ grid: toRows(clues), unique: true }, signal);
    const several = reply.status === "ambiguous";
    if (several && !reply.solution) reply = await api.solve({ grid: toRows(clues) }, signal);
    if (!reply.solution) return status.say(reason(reply), "bad");
    const verdict = await api.check({ grid: reply.solution }, signal);
    board.show({ cells: reply.solution.flat(), clues }, shape);
    drawUnits(verdict.units);
    if (several) status.say("Solved, but this is one of several solutions.", "warn");
    else status.say("Solved. This is the only solution.", "good");
  } catch (error) {
    status.fail(error);
  }
}

/** @param {api.UnitReport[]} reports */
function drawUnits(reports) {
  const groups = Object.entries(HEADINGS).map(([kind, heading]) => {
    const group = make("div", "unit-group");
    const buttons = reports.filter(({ unit }) => unit === kind).map(unitButton);
    group.append(make("h3", "", heading), ...buttons);
    return group;
  });
  board.light();
  units.replaceChildren(...(reports.length > 0 ? groups : []));
  // The service's standing pool of workers is for 9×9 grids alone.
  find("units-title", HTMLElement).textContent =
    reports.length === 27 ? "The 27 workers’ verdicts" : "Each unit’s verdict";
}

/** @param {api.UnitReport} report */
function unitButton(report) {
  const { unit, index, ok, blanks } = report;
  const button = make("button", "unit", String(index));
  button.dataset.tone = ok ? "good" : "bad";
  button.append(make("span", "", ok ? "✓" : "✕"));
  button.title = `${capital(unit)} ${index}: ${ok ? "no repeat" : "a digit repeats"}, ${count(blanks, "blank")}`;
  button.ariaLabel = button.title;
  for (const type of ["pointerenter", "focus", "click"])
    button.addEventListener(type, () => board.light(report));
  for (const type of ["pointerleave", "blur"]) button.addEventListener(type, () => board.light());
  return button;
}
