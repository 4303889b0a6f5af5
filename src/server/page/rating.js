// The rating of the puzzle on the Check tab.

import * as api from "./api.js";
import { Message } from "./dom.js";
import { toRows } from "./grid.js";
import { Requests } from "./requests.js";
import { reason } from "./words.js";

/** @type {Record<string, string>} */
const NEEDS = {
  easy: "singles alone fill it",
  medium: "it needs locked candidates",
  hard: "it needs a pair or a triple",
  expert: "it needs more than triples",
};

const line = new Message("rating");
const rating = new Requests(() => line.say("Rating the puzzle…"));
/** The puzzle that the line is about. A hard one takes seconds, so it is not rated twice. */
let rated = "";

export function dropRating() {
  rating.cancel();
  rated = "";
  line.say("");
}

/** @param {import("./sheet.js").Sheet} sheet */
export async function showRating(sheet) {
  const puzzle = sheet.clues ?? sheet.cells;
  const isPuzzle = puzzle.includes(0) && puzzle.some((digit) => digit > 0);
  if (!sheet.isClassic || !isPuzzle) return dropRating();
  if (rated === String(puzzle)) return;
  dropRating();
  rated = String(puzzle);
  const rows = toRows(puzzle);
  try {
    line.say(describe(await rating.run((signal) => api.rate(rows, signal))));
  } catch (error) {
    line.fail(error);
  }
}

/** @param {Awaited<ReturnType<typeof api.rate>>} reply */
function describe(reply) {
  if (reply.status === "conflict") return "";
  if (reply.rating === undefined) return `No rating. ${reason(reply)}`;
  const hardest = reply.technique ? ` (hardest step: ${reply.technique})` : "";
  const level = `Level ${reply.difficulty}, on another scale: ${NEEDS[reply.difficulty ?? ""]}.`;
  return `Rating ${reply.rating.toFixed(1)} by Sudoku Explainer${hardest}. ${level}`;
}
