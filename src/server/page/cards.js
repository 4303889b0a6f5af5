// One card for each record of a file that failed or repeats another.

import { picture } from "./board.js";
import { make } from "./dom.js";
import { draw, legendOf } from "./drawing.js";
import { LARGEST_DRAWN, blamed, placesOf, shapeOf } from "./grid.js";
import { spell } from "./symbols.js";
import { count, firstOf, nameOf, reason } from "./words.js";

/** @typedef {import("./api.js").Cell} Cell */
/** @typedef {import("./api.js").Rows} Rows */
/** @typedef {import("./report.js").Finding} Finding */

const LONGEST_ID = 100;

/**
 * What an audit found beyond the verdict, each as a word and a sentence.
 * @param {Finding} finding
 */
function repeatsOf({ file, leaked_from, leak, duplicate_of, equivalent_of }) {
  const kinds = [
    { word: "leaked", original: leaked_from, isExact: leak === "exact" },
    { word: "duplicate", original: duplicate_of, isExact: true },
    { word: "equivalent", original: equivalent_of, isExact: false },
  ];
  return kinds.flatMap(({ word, original, isExact }) => {
    if (!original) return [];
    const record = `record ${original.record.toLocaleString("en")}`;
    const isHere = original.file === file && word !== "leaked";
    const place = isHere ? record : `${record} of ${original.file}`;
    return [{ word, text: `${isExact ? "An exact" : "A symmetric"} copy of ${place}.` }];
  });
}

/**
 * Sentences on the cells to look at.
 * @param {Finding} finding
 */
function adviceOn(finding) {
  const { status, cells, puzzle, fix, culprits, solutions, differences, symbols } = finding;
  /** @type {(rows: Rows, cell: Cell) => string} */
  const digitAt = (rows, [row, column]) => spell(rows[row - 1][column - 1], symbols);
  const sentences = [];
  if (status === "mismatch" && puzzle && cells) {
    const clues = cells.map((cell) => `${digitAt(puzzle, cell)} at ${nameOf(cell)}`);
    sentences.push(`The puzzle has ${firstOf(clues)}.`);
  }
  if (fix) {
    const changes = fix.map(({ cell, to }) => `${nameOf(cell)} should be ${spell(to, symbols)}`);
    sentences.push(`To mend it: ${firstOf(changes)}.`);
  }
  if (culprits?.length) {
    sentences.push(`These clues already leave none: ${culprits.map(nameOf).join(", ")}.`);
  }
  if (finding.redundant_clues) {
    sentences.push(`Any one of these could go: ${firstOf(finding.redundant_clues.map(nameOf))}.`);
  }
  if (solutions && differences) {
    const choices = differences.map(
      (cell) => `${nameOf(cell)} is ${solutions.map((rows) => digitAt(rows, cell)).join(" or ")}`,
    );
    sentences.push(`Two differ in ${count(differences.length, "cell")}: ${firstOf(choices)}.`);
  }
  return sentences;
}

/**
 * The grid, and for a variant the list of its rules. An ambiguous puzzle shows one solution.
 * @param {Finding} finding
 */
function figureOf(finding) {
  const { record, status, part, grid, box, symbols, puzzle, variant } = finding;
  const { fix = [], culprits = [], solutions, differences = [], redundant_clues = [] } = finding;
  if (!grid || !box || grid.length > LARGEST_DRAWN) return [];
  const shape = shapeOf(box, variant?.regions);
  const view = {
    cells: (solutions?.[0] ?? grid).flat(),
    clues: (puzzle ?? variant?.clues ?? grid).flat(),
    symbols,
    wrong: blamed(finding, shape.side),
    lit: placesOf(
      [...fix.map(({ cell }) => cell), ...culprits, ...differences, ...redundant_clues],
      shape.side,
    ),
    flagBlanks: status === "incomplete",
  };
  const board = picture(shape, view, `The ${part ?? "grid"} of record ${record}`);
  if (!variant) return [board];

  const frame = make("div", "frame");
  frame.appendChild(make("div", "sheet")).append(board);
  draw(frame, shape.side, variant);
  const legend = make("ul", "sentences legend muted");
  legend.append(...legendOf(variant));
  return [frame, legend];
}

/** @param {unknown} id */
function describeId(id) {
  const text = typeof id === "string" ? id : JSON.stringify(id);
  return `id ${text.length > LONGEST_ID ? `${text.slice(0, LONGEST_ID)}…` : text}`;
}

/**
 * @param {Finding} finding
 * @param {import("./settings.js").Settings} settings
 */
export function card(finding, settings) {
  const { file, record, line, id, status, part, symbols } = finding;
  const repeats = repeatsOf(finding);
  const failed = status !== "valid";
  const item = make("li", "card stack");
  const heading = item.appendChild(make("h3", "", `Record ${record.toLocaleString("en")} `));
  const badge = heading.appendChild(make("span", "badge", failed ? status : repeats[0]?.word));
  badge.dataset.tone = failed ? "bad" : "warn";
  const message = finding.message && settings.explain(finding.message, finding.message_parts);
  const sentences = [
    ...(failed ? [reason({ ...finding, message }, symbols)] : []),
    ...adviceOn(finding),
    ...repeats.map(({ text }) => text),
  ];
  const place = [
    file,
    line && `line ${line.toLocaleString("en")}`,
    id !== undefined && describeId(id),
    part && `in the ${part}`,
  ];
  const figure = figureOf(finding);
  item.append(
    ...figure.slice(0, 1),
    ...sentences.map((text) => make("p", "", text)),
    ...figure.slice(1),
    make("p", "muted", place.filter(Boolean).join(", ")),
  );
  return item;
}
