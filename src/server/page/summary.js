// A file's summary, in tiles and in words.

import { make } from "./dom.js";
import { capital, count } from "./words.js";

/** @typedef {import("./dom.js").Tone} Tone */
/** @typedef {import("./report.js").Summary} Summary */

const FAULTS = [
  "malformed",
  "conflict",
  "mismatch",
  "incomplete",
  "unsolvable",
  "ambiguous",
  "timeout",
];

/**
 * @param {string} name
 * @param {number} number
 * @param {Tone} tone
 */
function tile(name, number, tone) {
  const element = make("div");
  element.dataset.tone = tone;
  element.append(make("dt", "", capital(name)), make("dd", "", number.toLocaleString("en")));
  return element;
}

/** @param {Summary} summary */
export function tiles(summary) {
  const { records, valid, clean, duplicates = 0, equivalents = 0 } = summary;
  const all = [tile("records", records, "plain"), tile("valid", valid, "good")];
  for (const fault of FAULTS)
    if (summary[fault]) all.push(tile(fault, Number(summary[fault]), "bad"));
  if (clean === undefined) return all;
  return [
    ...all,
    tile("exact copies", duplicates, duplicates > 0 ? "warn" : "plain"),
    tile("symmetric copies", equivalents, equivalents > 0 ? "warn" : "plain"),
    tile("clean", clean, "good"),
  ];
}

/** @param {import("./report.js").Reading} reading */
function describeReading(reading) {
  const { file, files, format, size, symbols, puzzle_column, solution_column } = reading;
  const parts = [
    `read as ${format}`,
    size && `${size}×${size}`,
    symbols && `symbols ${symbols}`,
    puzzle_column && `puzzles from column “${puzzle_column}”`,
    solution_column && `solutions from column “${solution_column}”`,
    reading.skipped_lines && `${count(reading.skipped_lines, "line")} skipped`,
  ];
  const others = files > 1 ? ` and ${count(files - 1, "other file")}` : "";
  return `${file}${others}: ${parts.filter(Boolean).join(", ")}`;
}

/**
 * How each file was read, and what an audit counted.
 * @param {Summary} summary
 */
export function facts({ read = [], clues = {}, difficulty = {}, exact_only }) {
  const lines = read.map(describeReading);
  const counts = Object.keys(clues).map(Number);
  if (counts.length > 0) {
    const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
    lines.push(`Clues: ${fewest === most ? fewest : `${fewest} to ${most}`}`);
  }
  const levels = Object.entries(difficulty ?? {})
    .filter(([, number]) => number > 0)
    .map(([level, number]) => `${number.toLocaleString("en")} ${level}`);
  if (levels.length > 0) lines.push(`Difficulty: ${levels.join(", ")}`);
  if (exact_only) lines.push("Above 9×9, only exact copies are sought.");
  return lines;
}

/**
 * The result in a few sentences. It is green only if nothing was skipped or noted.
 * @param {Summary} summary
 * @param {import("./report.js").Report} report
 * @returns {[string, Tone]}
 */
export function conclusion({ records, valid, clean, read = [], notes = [] }, report) {
  const found = records - (clean ?? valid);
  const skipped = read.reduce((sum, reading) => sum + (reading.skipped_lines ?? 0), 0);
  const [passed, failed] = clean === undefined ? ["passed", "failed"] : ["is clean", "not clean"];
  if (found === 0 && skipped === 0 && notes.length === 0) {
    return [`Every record ${passed}.`, "good"];
  }
  const words = [
    found > 0
      ? `${found.toLocaleString("en")} of ${count(records, "record")} ${failed}.`
      : `No fault in the ${count(records, "record")} read.`,
  ];
  if (skipped > 0) words.push(`${count(skipped, "line")} skipped.`);
  if (notes.length > 0) words.push(`See the ${notes.length === 1 ? "note" : "notes"} below.`);
  if (found > report.findings.length) words.push(`The first ${report.findings.length} are shown.`);
  if (found > report.saved) {
    words.push(`The report holds only the first ${report.saved.toLocaleString("en")}.`);
  }
  return [words.join(" "), records > valid ? "bad" : "warn"];
}
