// What a search says about the puzzle on the Check tab: the number of its solutions, and its true
// candidates or its needless clues.

import * as api from "./api.js";
import { Message } from "./dom.js";
import { placesOf } from "./grid.js";
import { Requests } from "./requests.js";
import { LARGEST_MARKED, toMarks } from "./sheet.js";
import { count, reason } from "./words.js";

/** @typedef {import("./sheet.js").Sheet} Sheet */
/** @typedef {Pick<import("./board.js").View, "marks" | "flagged" | "flag">} Overlay */

/** Counts stop at these, so that they come at once. Classic 9×9 has the fastest solver. */
const CLASSIC_LIMIT = 100_000;
const OTHER_LIMIT = 10_000;

export class Solutions {
  #line = new Message("solutions-line");
  #requests = new Requests(() => this.#line.say([...this.#sentences, "Searching…"].join(" ")));
  #redraw;
  #onNone;
  /** The puzzle that all this is about, so that it is not searched twice. */
  #asked = "";
  /** @type {string[]} */
  #sentences = [];
  /** @type {Overlay} What the board should show of it. */
  overlay = {};
  /** Whether the search has found that there is no solution. */
  hasNone = false;

  /**
   * @param {() => void} redraw called when `overlay` has changed
   * @param {(sheet: Sheet) => void} onNone called when a puzzle turns out to have no solution
   */
  constructor(redraw, onNone) {
    this.#onNone = onNone;
    this.#redraw = redraw;
  }

  drop() {
    this.#requests.cancel();
    this.#asked = "";
    this.hasNone = false;
    this.#tell([], {});
  }

  /** @param {Sheet} sheet */
  async show(sheet) {
    const clues = sheet.clues ?? sheet.cells;
    const isPuzzle = clues.includes(0) && (sheet.variant || clues.some((digit) => digit > 0));
    if (!sheet.isDrawn || !isPuzzle) return this.drop();
    const puzzle = sheet.puzzle();
    if (this.#asked === JSON.stringify(puzzle)) return;
    this.drop();
    this.#asked = JSON.stringify(puzzle);
    try {
      const found = await this.#requests.run((signal) => api.solve({ ...puzzle, list: 2 }, signal));
      const [first, second] = (found.solutions ?? []).map((rows) => rows.flat());
      if (second) await this.#showSeveral(sheet, puzzle, first, second);
      else if (first && found.exact) await this.#showOnly(sheet, puzzle);
      else if (found.status === "timeout") this.#tell([`Not counted. ${reason(found)}`], {});
      else this.#tell([], {});
      this.hasNone = found.status === "unsolvable";
      if (this.hasNone) this.#onNone(sheet);
    } catch (error) {
      this.#line.fail(error);
    }
  }

  /**
   * @param {Sheet} sheet
   * @param {api.Question} puzzle
   * @param {number[]} first
   * @param {number[]} second
   */
  async #showSeveral(sheet, puzzle, first, second) {
    const flagged = new Set([...first.keys()].filter((cell) => first[cell] !== second[cell]));
    const limit = sheet.isClassic ? CLASSIC_LIMIT : OTHER_LIMIT;
    const overlay = { flagged, flag: "differs between two solutions" };
    const difference = `Two differ in the ${count(flagged.size, "flagged cell")}.`;
    this.#tell([total(sheet, 2, false), difference], overlay);

    const counted = await this.#requests.run((signal) =>
      api.solve({ ...puzzle, count: limit }, signal),
    );
    const sentences = [total(sheet, Math.max(counted.count ?? 0, 2), counted.exact), difference];
    this.#tell(sentences, overlay);
    if (sheet.shape.side > LARGEST_MARKED) return;

    const reply = await this.#requests.run((signal) =>
      api.solve({ ...puzzle, candidates: true }, signal),
    );
    const marks = reply.candidates?.flat().map(toMarks);
    if (!marks) return this.#tell([...sentences, `No candidates. ${reason(reply)}`], overlay);
    this.#tell([...sentences, "Each small digit is in some solution."], { ...overlay, marks });
  }

  /**
   * @param {Sheet} sheet
   * @param {api.Question} puzzle
   */
  async #showOnly(sheet, puzzle) {
    const only = total(sheet, 1, true);
    this.#tell([only], {});
    const verdict = await this.#requests.run((signal) => api.minimal(puzzle, signal));
    const flagged = placesOf(verdict.redundant_clues ?? [], sheet.shape.side);
    this.#tell([only, describeClues(verdict)], { flagged, flag: "needless" });
  }

  /**
   * @param {string[]} sentences
   * @param {Overlay} overlay
   */
  #tell(sentences, overlay) {
    this.#sentences = sentences;
    this.#line.say(sentences.join(" "));
    this.overlay = overlay;
    this.#redraw();
  }
}

/**
 * @param {Sheet} sheet
 * @param {number} number
 * @param {boolean} [isExact]
 */
function total({ notes }, number, isExact) {
  const caveat = notes.length > 0 ? ", by what was read" : "";
  return `${isExact ? "" : "At least "}${count(number, "solution")}${caveat}.`;
}

/** @param {api.Verdict} verdict of a check that expects a minimal puzzle */
function describeClues(verdict) {
  const { length } = verdict.redundant_clues ?? [];
  if (verdict.status === "valid") return "No clue is needless.";
  if (length === 0) return `Needless clues are not known. ${reason(verdict)}`;
  if (length === 1) return "The flagged clue is needless.";
  return `Any one of the ${count(length, "flagged clue")} could go.`;
}
