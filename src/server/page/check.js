// The Check tab: one grid or variant puzzle, its verdict, and its solution.

import * as api from "./api.js";
import { Board } from "./board.js";
import { Message, copyText, find, onClick } from "./dom.js";
import {
  canRedo,
  canUndo,
  currentDraft,
  loadDraft,
  redoDraft,
  saveDraft,
  undoDraft,
} from "./draft.js";
import { LARGEST_DRAWN, blamed } from "./grid.js";
import { historyKey, isForField, onKey } from "./keys.js";
import { dropRating, showRating } from "./rating.js";
import { Requests, isCalledOff } from "./requests.js";
import { Settings, TEXT_CONTROLS } from "./settings.js";
import { Sheet, reading } from "./sheet.js";
import { Solutions } from "./solutions.js";
import { toText } from "./symbols.js";
import { cancelTimeline, showTimeline } from "./timeline.js";
import { drawRules, drawVerdicts, faultOf, suggestionOf } from "./verdicts.js";
import { count, reason, sentence } from "./words.js";

/** @typedef {import("./draft.js").Draft} Draft */

const EXAMPLE =
  "53..7....\n6..195...\n.98....6.\n8...6...3\n4..8.3..1\n7...2...6\n.6....28.\n...419..5\n....8..79";
const TYPING_PAUSE_MS = 150;
/** @type {Record<string, string>} By the status of the search for a second solution. */
const SOLVED = {
  valid: "Solved. This is the only solution.",
  ambiguous: "Solved, but this is one of several solutions.",
  timeout: "This is the stored solution. The search for others ran out of time.",
};

const panel = find("check", HTMLElement);
const text = find("grid-text", HTMLTextAreaElement);
const frame = find("check-frame", HTMLElement);
const pad = find("check-pad", HTMLElement);
const copyButton = find("copy", HTMLButtonElement);
const settings = new Settings("check-settings", TEXT_CONTROLS);
const status = new Message("check-status", (error) => settings.explainError(error));
const tooLarge = new Message("too-large");
const notes = new Message("check-notes");
const board = new Board(find("check-board", HTMLElement), pad, write);
const solutions = new Solutions(drawOverlay, (sheet) => showsFault || sayUnsolvable(sheet));
const asking = new Requests((why) => {
  dropVerdict();
  status.say(why, "wait");
});

/** @type {Sheet | undefined} Unset until the service has read the text. */
let sheet;
let pause = 0;
/** A fault on the board stays the headline even if the puzzle has no solution. */
let showsFault = false;
/** Calls off the request for a suggestion, once the verdict that it would add to is gone. */
let suggesting = new AbortController();

export function openCheck() {
  for (const field of [text, find("check-settings", HTMLElement)]) {
    field.addEventListener("input", () => {
      edited();
      pause = setTimeout(read, TYPING_PAUSE_MS);
    });
  }
  document.addEventListener("paste", (event) => {
    const pasted = event.clipboardData?.getData("text");
    if (panel.hidden || isForField(event) || !pasted) return;
    event.preventDefault();
    load(pasted, settings.values);
  });
  // The example is only there to be replaced.
  text.addEventListener("paste", () => text.value === EXAMPLE && text.select());
  onKey(panel, press);
  onClick("check-undo", () => travel(undoDraft));
  onClick("check-redo", () => travel(redoDraft));
  onClick("solve", solve);
  onClick("copy", copy);
  onClick("example", () => load(EXAMPLE, {}));
  onClick("clear", () => load("", {}));

  restore(loadDraft({ text: EXAMPLE, settings: {} }));
}

/** @param {KeyboardEvent} event */
function press(event) {
  const direction = historyKey(event);
  if (!direction) return board.press(event);
  event.preventDefault();
  travel(direction === "undo" ? undoDraft : redoDraft);
}

/** @param {typeof undoDraft} step `undoDraft` or `redoDraft` */
function travel(step) {
  const draft = step();
  if (draft) restore(draft);
}

/** @param {Draft} draft */
function restore(draft) {
  text.value = draft.text;
  settings.values = draft.settings;
  dropSheet();
  showUndo();
  read(draft);
}

/** @param {Draft} draft */
function save(draft) {
  saveDraft(draft);
  showUndo();
}

function showUndo() {
  find("check-undo", HTMLElement).ariaDisabled = String(!canUndo());
  find("check-redo", HTMLElement).ariaDisabled = String(!canRedo());
}

/** @param {Sheet | undefined} next */
function hold(next) {
  sheet = next;
  for (const id of ["solve", "copy"]) find(id, HTMLElement).ariaDisabled = String(!next);
  frame.classList.toggle("stale", !next);
}

/** The text has changed, so the last verdict is about another. */
function dropSheet() {
  clearTimeout(pause);
  asking.cancel();
  suggesting.abort();
  solutions.drop();
  hold(undefined);
  status.say("Reading…", "wait");
}

function edited() {
  dropSheet();
  save({ text: text.value, settings: settings.values });
}

/**
 * @param {string} value
 * @param {Record<string, string>} chosen
 */
function load(value, chosen) {
  text.value = value;
  settings.values = chosen;
  edited();
  read();
}

/**
 * Has the service read the text, and shows its verdict.
 * @param {Draft} [draft]
 */
async function read(draft) {
  try {
    const [source, chosen] = [text.value, { ...draft?.written, ...settings.checked() }];
    const verdict = await asking.run((signal) => api.check(reading(source, chosen), signal));
    const next = new Sheet(source, chosen, verdict);
    hold(next);
    frame.hidden = pad.hidden = !next.isDrawn;
    const { side } = next.shape;
    tooLarge.say(
      next.isDrawn
        ? ""
        : `This grid is ${side}×${side}. It is checked, but only sides up to ${LARGEST_DRAWN} are drawn.`,
    );
    drawRules(board, next);
    notes.say(next.notes.map(sentence).join(" "), "warn");
    const typed =
      next.clues && draft?.cells?.length === next.cells.length ? draft.cells : undefined;
    if (typed) next.takeDigits(typed);
    drawBoard(next, { cells: next.cells });
    if (draft?.isSolved) solve();
    else if (typed || next.storedSolution) check(next);
    else show(next, verdict);
  } catch (error) {
    if (fail(error)) notes.say("");
  }
}

/**
 * A digit typed on a bare grid rewrites the text, so the two agree. Any other text is kept.
 * @param {number} cell
 * @param {number} digit
 */
function write(cell, digit) {
  if (!sheet?.write(cell, digit)) return;
  const { box, symbols, cells, clues } = sheet;
  if (!clues) {
    text.value = toText(cells, symbols);
    solutions.drop();
  }
  // With few clues left, the text alone no longer shows which symbols it is in.
  const rest = clues ? { cells: [...cells] } : { written: { box, ...(symbols && { symbols }) } };
  save({ text: text.value, settings: settings.values, ...rest });
  const wrong = new Set(board.view.wrong);
  wrong.delete(cell);
  drawBoard(sheet, { cells, wrong });
  check(sheet);
}

/** @param {Sheet} sheet */
async function check(sheet) {
  const question = sheet.question();
  suggesting.abort();
  try {
    show(sheet, await asking.run((signal) => api.check(question, signal)));
  } catch (error) {
    fail(error);
  }
}

/**
 * @param {Sheet} sheet
 * @param {api.Checked} verdict
 */
function show(sheet, verdict) {
  const { cells, blanks } = sheet;
  const flagBlanks = sheet.isPair && verdict.status === "incomplete";
  drawBoard(sheet, { cells, wrong: blamed(verdict, sheet.shape.side), flagBlanks });
  drawDetails(sheet, cells, verdict);
  const fault = faultOf(sheet, verdict);
  showsFault = fault !== undefined;
  const kept = sheet.variant ? "no rule is broken" : "no repeats";
  const stored = sheet.storedSolution ? " It comes with its solution, which Solve shows." : "";
  if (fault && verdict.other_box)
    status.say(`${fault} ${boxAdvice(verdict.box, verdict.other_box)}`, "bad");
  else if (fault) sayFailure(sheet, fault, sheet.question());
  else if (solutions.hasNone) sayUnsolvable(sheet);
  else if (blanks > 0) pass(sheet, `Valid so far: ${kept}, ${count(blanks, "blank")}.${stored}`);
  else pass(sheet, "Valid: a complete solution.");
}

/**
 * @param {string} box
 * @param {string} other
 */
function boxAdvice(box, other) {
  const text = `Only the ${box} boxes clash. If they are ${other}, set `;
  return settings.explain(text, [{ text }, { setting: ["box", other] }, { text: "." }]);
}

/** @param {Sheet} sheet */
function sayUnsolvable(sheet) {
  sayFailure(sheet, reason({ status: "unsolvable" }), { ...sheet.puzzle(), expect: "solvable" });
}

/**
 * Says why a grid fails, and then what would mend it. That may take a search, so it has a request
 * of its own.
 * @param {Sheet} sheet
 * @param {string} why
 * @param {api.Question & {expect?: string}} question
 */
async function sayFailure(sheet, why, question) {
  status.say(why, "bad");
  suggesting.abort();
  suggesting = new AbortController();
  const { signal } = suggesting;
  // The verdict stands without a suggestion, so a failed request is not reported.
  const verdict = await api.check({ ...question, suggest: true }, signal).catch(() => undefined);
  if (!verdict || signal.aborted) return;
  const { words, cells } = suggestionOf(sheet, verdict);
  if (cells.size === 0) return;
  status.say(`${why} ${words}`, "bad");
  drawBoard(sheet, { ...board.view, lit: cells });
}

/**
 * A pass is green only if no note says that something went unchecked.
 * @param {Sheet} sheet
 * @param {string} words
 * @param {boolean} [hasWarning]
 */
function pass(sheet, words, hasWarning = false) {
  if (sheet.notes.length > 0) status.say(`${words} But not everything was checked.`, "warn");
  else status.say(words, hasWarning ? "warn" : "good");
}

/**
 * @param {Sheet} sheet
 * @param {import("./board.js").View} view
 */
function drawBoard({ clues, marks, symbols, shape }, view) {
  copyButton.textContent = "Copy";
  const fault = clues && "breaks a rule";
  board.show({ clues, marks, symbols, fault, ...view, ...solutions.overlay }, shape);
}

/** True candidates take the place of the puzzle's own marks. */
function drawOverlay() {
  board.show({ ...board.view, marks: sheet?.marks, flagged: undefined, ...solutions.overlay });
}

/**
 * @param {Sheet} sheet
 * @param {number[]} cells
 * @param {api.Checked} verdict
 */
function drawDetails(sheet, cells, verdict) {
  panel.classList.remove("unjudged");
  drawVerdicts(board, sheet, verdict);
  showTimeline(sheet, cells);
  showRating(sheet);
  solutions.show(sheet);
}

/** Hides all that was said of an earlier grid. The lists keep their room, so nothing jumps. */
function dropVerdict() {
  suggesting.abort();
  panel.classList.add("unjudged");
  board.dropMarks();
  cancelTimeline();
  dropRating();
  solutions.drop();
}

/**
 * Returns whether there was an error to show.
 * @param {unknown} error
 */
function fail(error) {
  if (isCalledOff(error)) return false;
  dropVerdict();
  return status.fail(error);
}

/**
 * A solution of the puzzle, if it has one, with the verdict on it or else on the puzzle.
 * @param {Sheet} sheet
 * @param {AbortSignal} signal
 */
async function findSolution(sheet, signal) {
  const puzzle = sheet.puzzle();
  let reply = await api.solve({ ...puzzle, unique: true }, signal);
  const hasSeveral = reply.status === "ambiguous";
  if (hasSeveral && !sheet.storedSolution) reply = await api.solve(puzzle, signal);
  const cells = reply.solution?.flat() ?? sheet.storedSolution;
  const verdict = await api.check(sheet.question(cells), signal);
  return { cells, hasSeveral, verdict, why: reply.status === "conflict" ? verdict : reply };
}

async function solve() {
  const asked = sheet;
  if (!asked) return;
  suggesting.abort();
  status.say("Solving…", "wait");
  try {
    const found = await asking.run((signal) => findSolution(asked, signal));
    const { cells, hasSeveral, verdict } = found;
    if (!cells) {
      show(asked, verdict);
      const expect = found.why.status === "timeout" ? "consistent" : "solvable";
      const words = `Not solved. ${reason(found.why, asked.symbols)}`;
      return sayFailure(asked, words, { ...asked.puzzle(), expect });
    }
    if (!currentDraft().isSolved) save({ ...currentDraft(), isSolved: true });
    const clues = asked.clues ?? [...asked.cells];
    const replaced = [...cells.keys()].filter((at) => ![0, cells[at]].includes(asked.cells[at]));
    drawBoard(asked, { cells, clues, lit: new Set(replaced) });
    drawDetails(asked, cells, verdict);
    const words = [SOLVED[hasSeveral ? "ambiguous" : found.why.status]];
    if (replaced.length > 0) {
      words.push(
        `Solve uses the clues alone, and replaced ${count(replaced.length, "lit digit")}.`,
      );
    }
    pass(asked, words.join(" "), hasSeveral || replaced.length > 0);
  } catch (error) {
    fail(error);
  }
}

async function copy() {
  if (!sheet) return;
  if (await copyText(toText(board.view.cells, sheet.symbols))) copyButton.textContent = "Copied";
  else status.say("This browser does not let the page copy.", "bad");
}
