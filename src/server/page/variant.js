// A variant's rules as a list to draw, and in words.

/** @typedef {import("./api.js").Cell} Cell */
/** @typedef {import("./api.js").Constraint} Constraint */
/** @typedef {import("./api.js").Variant} Variant */
/** @typedef {{rule: string, text: string, cells: Cell[]}} Entry */

/** @type {Record<string, string | ((number: number) => string) | undefined>} */
const SENTENCES = {
  jigsaw: "Regions: no digit repeats within thick borders.",
  "no-boxes": "There are no boxes.",
  candidates: "Pencil marks: a cell holds one of its candidates.",
  disjoint: "Disjoint groups: no digit has the same place in two boxes.",
  windoku: "Windows: no digit repeats in a shaded square.",
  diagonal: "Diagonal: no digit repeats on a marked diagonal.",
  killer: "Cage: no digit repeats, and the digits add up to the total, if it has one.",
  sum: "Sum cage: the digits add up to the total, and may repeat.",
  "little-killer": "Little killer: the diagonal that a clue points along adds up to it.",
  region: "Extra region: no digit repeats in it.",
  odd: "Filled circle: an odd digit.",
  even: "Filled square: an even digit.",
  minimum: "Minimum: smaller than the neighbours that point at it.",
  maximum: "Maximum: larger than the neighbours that it points at.",
  "greater-than": "Inequality: the sign points at the smaller digit.",
  difference: (number) => `White dot: the two digits differ by ${number}.`,
  ratio: (number) => `Black dot: one digit is ${number} times the other.`,
  xv: (sum) => `${{ 5: "V", 10: "X" }[sum] ?? sum}: the two digits add up to ${sum}.`,
  "anti-knight": "Anti-knight: cells a knight’s move apart differ.",
  "anti-king": "Anti-king: cells a king’s move apart differ.",
  "non-consecutive": "Non-consecutive: unmarked neighbours do not differ by 1.",
  "negative-ratio": "Of two unmarked neighbours, neither is twice the other.",
  "negative-xv": "Unmarked neighbours add up to neither 5 nor 10.",
  quadruple: "Quadruple: the four cells around a circle hold its digits.",
  clone: "Clone: two shaded areas hold the same digits in the same places.",
  thermometer: "Thermometer: the digits rise from the bulb.",
  "slow-thermometer": "Slow thermometer: from the bulb on, the digits never fall.",
  palindrome: "Palindrome: the line reads the same backwards.",
  between: "Between line: its digits lie strictly between those in its circles.",
  lockout: (gap) =>
    `Lockout line: the diamonds differ by at least ${gap}, and the line’s digits lie outside their range.`,
  arrow: "Arrow: its digits add up to the number in its circle.",
  "double-arrow": "Double arrow: its digits add up to the same as its two circles.",
  renban: "Renban: the line holds an unbroken run of digits, in any order.",
  nabner: "Nabner: any two digits on the line differ by at least 2.",
  whisper: (gap) => `Whisper: successive digits differ by at least ${gap}.`,
  "region-sum": "Region sum line: each piece between box borders has the same sum.",
  entropic: "Entropic line: any three successive digits are a low, a middle and a high one.",
  modular: (number) => `Modular line: any ${number} successive digits differ modulo ${number}.`,
  zipper:
    "Zipper: pairs equally far from the middle have one sum, which is the middle digit if there is one.",
  sandwich: "Sandwich: a plain clue is the sum of the digits between the lowest and the highest.",
  "x-sum": "X-sum (Σ): the sum of the first X digits, where X is the first.",
  skyscraper: "Skyscraper (▲): so many digits are larger than all before them.",
  "numbered-room": "Numbered room (#): the first digit says in which cell the clue stands.",
  "row-indexer":
    "Row indexer: its digit says in which row of its column its own row’s number stands.",
  "column-indexer":
    "Column indexer: its digit says in which column of its row its own column’s number stands.",
  "box-indexer":
    "Box indexer: its digit says at which place of its box its own place’s number stands.",
};

/** @param {number} length */
const upTo = (length) => Array.from({ length }, (_, index) => index);

/**
 * The groups of cells to draw for a rule of the whole grid.
 * @param {string} name
 * @param {import("./grid.js").Shape} shape
 * @returns {Cell[][]}
 */
function groupsOf(name, { side, boxRows }) {
  if (name === "diagonal") {
    return [upTo(side).map((at) => [at + 1, at + 1]), upTo(side).map((at) => [at + 1, side - at])];
  }
  if (name !== "windoku") return [[]];
  const starts = upTo(boxRows - 1).map((window) => 2 + window * (boxRows + 1));
  /** @type {(top: number, left: number) => Cell[]} */
  const windowAt = (top, left) =>
    upTo(side).map((at) => [top + Math.floor(at / boxRows), left + (at % boxRows)]);
  return starts.flatMap((top) => starts.map((left) => windowAt(top, left)));
}

/**
 * All that a variant adds to the classic rules.
 * @param {Variant} variant
 * @param {import("./grid.js").Shape} shape
 * @returns {Constraint[]}
 */
export function rulesOf({ names, regions, constraints, candidates }, shape) {
  const general = [...names];
  if (regions) general.unshift(regions.length > 0 ? "jigsaw" : "no-boxes");
  if (candidates) general.push("candidates");
  const named = general.flatMap((rule) =>
    groupsOf(rule, shape).map((cells) => ({ rule, cells, numbers: [] })),
  );
  return [...named, ...constraints];
}

/**
 * One entry for each different sentence, with all the cells that it is about.
 * @param {Constraint[]} rules
 */
export function legendOf(rules) {
  /** @type {Map<string, Entry>} */
  const entries = new Map();
  for (const { rule, cells, numbers } of rules) {
    const sentence = SENTENCES[rule] ?? rule;
    const text = typeof sentence === "string" ? sentence : sentence(numbers[0]);
    const entry = entries.get(text) ?? { rule, text, cells: [] };
    entry.cells.push(...cells);
    entries.set(text, entry);
  }
  return [...entries.values()];
}
