// The lists beside the checked grid: its rules, the broken ones, and each unit's verdict.
// Also what would mend it.

import { find, make } from "./dom.js";
import { draw, legendOf } from "./drawing.js";
import { indexOf, placesOf, unitsOf } from "./grid.js";
import { lightFrom, sentenceItem } from "./lights.js";
import { spell } from "./symbols.js";
import { capital, count, firstOf, nameOf, reason, sentence } from "./words.js";

/** @typedef {import("./board.js").Board} Board */
/** @typedef {import("./sheet.js").Sheet} Sheet */

const HEADINGS = { row: "Rows", column: "Columns", box: "Boxes" };

/**
 * @param {Board} board
 * @param {Sheet} sheet
 */
export function drawRules(board, { variant, shape }) {
  draw(find("check-frame", HTMLElement), shape.side, variant);
  const items = legendOf(variant, ({ text, cells }) =>
    sentenceItem(text, board, placesOf(cells, shape.side)),
  );
  find("legend", HTMLElement).replaceChildren(...items);
  find("rules", HTMLElement).hidden = items.length === 0;
}

/**
 * @param {Board} board
 * @param {Sheet} sheet
 * @param {import("./api.js").Checked} verdict
 */
export function drawVerdicts(board, sheet, { units, violations = [] }) {
  const items = violations.map(({ message, cells }) =>
    sentenceItem(sentence(message), board, placesOf(cells, sheet.shape.side)),
  );
  find("violations", HTMLElement).replaceChildren(...items);

  const groups = Object.entries(HEADINGS).map(([kind, heading]) => {
    const group = make("div", "unit-group");
    const reports = units.filter(({ unit }) => unit === kind);
    group.append(make("h3", "", heading), ...reports.map((it) => unitButton(board, sheet, it)));
    group.hidden = reports.length === 0;
    return group;
  });
  find("units", HTMLElement).replaceChildren(...groups);
  // The service's standing pool of workers is for classic 9×9 grids alone.
  find("units-title", HTMLElement).textContent = sheet.isClassic
    ? "The 27 workers’ verdicts"
    : "Each unit’s verdict";
}

/**
 * @param {Board} board
 * @param {Sheet} sheet
 * @param {import("./api.js").UnitReport} report
 */
function unitButton(board, { shape, cells }, { unit, index, ok, blanks }) {
  const button = make("button", "unit", String(index));
  button.dataset.tone = ok ? "good" : "bad";
  button.append(make("span", "", ok ? "✓" : "✕"));
  const finding = ok ? "no repeat" : "a digit repeats";
  button.title = `${capital(unit)} ${index}: ${finding}, ${count(blanks, "blank")}`;
  button.ariaLabel = button.title;
  const own = [...cells.keys()].filter((cell) => unitsOf(shape, cell)[unit] === index);
  lightFrom(button, board, new Set(own));
  return button;
}

/**
 * Why the board fails, or nothing if it does not.
 * @param {Sheet} sheet
 * @param {import("./api.js").Verdict} verdict
 */
export function faultOf(sheet, verdict) {
  const { status, part } = verdict;
  if (status === "mismatch") return mismatchOf(sheet, verdict.cells ?? []);
  if (status === "incomplete" && sheet.isPair)
    return `Incomplete: the solution has ${count(sheet.blanks, "blank")}.`;
  // Digits typed beside a puzzle are sent as its solution, which is "incomplete" until the last.
  if (status === "valid" || status === "incomplete") return undefined;
  const place = sheet.isPair && status === "conflict" ? `The ${part} is wrong. ` : "";
  return place + reason(verdict, sheet.symbols);
}

/**
 * @param {Sheet} sheet
 * @param {import("./api.js").Cell[]} changed
 */
function mismatchOf({ cells, clues = [], shape, symbols }, changed) {
  const changes = changed.flatMap((cell) => {
    const [clue, digit] = [clues, cells].map((grid) => grid[indexOf(cell, shape.side)]);
    const now = digit ? spell(digit, symbols) : "blank";
    return clue ? [`${nameOf(cell)} was ${spell(clue, symbols)}, and is ${now}`] : [];
  });
  if (changes.length === 0)
    return `A digit is not among its cell’s candidates: ${firstOf(changed.map(nameOf))}.`;
  return `The solution changes ${count(changes.length, "clue")}: ${firstOf(changes)}.`;
}

/**
 * What to change, in words, and the cells that this is about. Blanks are left for the user to fill.
 * @param {Sheet} sheet
 * @param {import("./api.js").Verdict} verdict
 */
export function suggestionOf({ shape, symbols }, { fix = [], culprits = [] }) {
  const wrong = fix.filter(({ from }) => from !== 0);
  const parts = wrong.slice(0, 3).map(({ cell, from, to }) => {
    return `${nameOf(cell)} should be ${spell(to, symbols)}, not ${spell(from, symbols)}`;
  });
  if (wrong.length > 3) parts.push(`and ${count(wrong.length - 3, "more cell")} should change`);
  const words =
    culprits.length > 0
      ? `The cause is at ${culprits.map(nameOf).join(", ")}.`
      : `To mend it: ${parts.join("; ")}.`;
  return { words, cells: placesOf([...culprits, ...wrong.map(({ cell }) => cell)], shape.side) };
}
