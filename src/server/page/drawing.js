// Draws a variant's rules in two layers: one under the board's digits, and one over its lines.

import {
  arrowhead,
  circle,
  diamond,
  distance,
  label,
  line,
  middle,
  moved,
  outline,
  pill,
  square,
  stepBetween,
  svg,
  towards,
} from "./shapes.js";

/** @typedef {import("./api.js").Cell} Cell */
/** @typedef {import("./api.js").Constraint} Constraint */
/** @typedef {import("./shapes.js").Point} Point */
/** @typedef {{at: Point, text: string, place: "corner" | "outside"}} Clue */
/** @typedef {{under?: SVGElement[], over?: SVGElement[], clue?: Clue}} Figure */
/** @typedef {(cells: Cell[], numbers: number[]) => Figure} Draw */

/** @type {(cells: Cell[]) => Cell[]} */
const ends = (cells) => [cells[0], cells[cells.length - 1]];

/** @type {Draw} */
const shaded = (cells) => ({ under: cells.map((cell) => square(cell, 1, "shade")) });

/** @type {Draw} */
const band = (cells) => ({ under: [line(cells, "band")] });

/** @type {Draw} */
const thermometer = (cells) => ({ under: [line(cells, "band"), circle(cells[0], 0.36, "solid")] });

/** @type {Draw} */
const ringed = (cells) => ({
  under: [line(cells, "thin"), ...ends(cells).map((end) => circle(end, 0.38, "ring"))],
});

/** @type {Draw} */
function cage(cells, [total]) {
  const under = [outline(cells)];
  if (total === undefined) return { under };
  return { under, clue: { at: cells[0], text: String(total), place: "corner" } };
}

/**
 * The service sorts the cells of these lines, so each is joined to the nearest one before it.
 * @type {Draw}
 */
function unorderedBand([first, ...rest]) {
  const gaps = rest.map((cell) => ({ cell, nearest: first }));
  const gap = (/** @type {{cell: Cell, nearest: Cell}} */ { cell, nearest }) =>
    distance(cell, nearest);
  const under = [line([first, first], "band")];
  while (gaps.length > 0) {
    const [next] = gaps.sort((a, b) => gap(a) - gap(b)).splice(0, 1);
    under.push(line([next.nearest, next.cell], "band"));
    for (const other of gaps)
      if (distance(other.cell, next.cell) <= gap(other)) other.nearest = next.cell;
  }
  return { under };
}

/** @type {Draw} */
function arrow(cells, [size]) {
  const [bulb, shaft] = [cells.slice(0, size), cells.slice(size)];
  const [start] = [...bulb].sort((a, b) => distance(a, shaft[0]) - distance(b, shaft[0]));
  const path = [start, ...shaft];
  const [before, last] = path.slice(-2);
  const tip = towards(last, before, -0.2);
  return {
    under: [line([...path, tip], "thin"), arrowhead(before, tip, 0.18, "thin"), pill(bulb, "ring")],
  };
}

/**
 * A sign between two cells. Where they share no edge, a line joins them.
 * @param {Cell[]} cells
 * @param {...SVGElement} over
 * @returns {Figure}
 */
function between(cells, ...over) {
  return { under: distance(cells[0], cells[1]) > 1 ? [line(cells, "thin")] : [], over };
}

/** @type {(look: string, usual: number) => Draw} */
const dot =
  (look, usual) =>
  (cells, [number]) => {
    const at = middle(cells);
    if (number === usual) return between(cells, circle(at, 0.11, look));
    return between(cells, circle(at, 0.15, look), label(at, String(number), 0.22, look));
  };

/** @type {Draw} */
function quadruple(cells, digits) {
  const at = middle(cells);
  const rows = digits.length > 2 ? [digits.slice(0, 2), digits.slice(2)] : [digits];
  const labels = rows.map((row, index) =>
    label(moved(at, [0.19, 0], index - (rows.length - 1) / 2), row.join(" "), 0.19),
  );
  return { over: [circle(at, 0.26, "ring"), ...labels] };
}

/** @type {(isLargest: boolean) => Draw} */
const extreme =
  (isLargest) =>
  ([cell, ...others]) => {
    const signs = others.map((other) =>
      arrowhead(
        isLargest ? cell : other,
        towards(cell, other, isLargest ? 0.44 : 0.35),
        0.09,
        "sign",
      ),
    );
    return { under: [square(cell, 1, "shade")], over: signs };
  };

/** @type {(prefix: string) => Draw} */
const outside =
  (prefix) =>
  ([first, second], [number]) => ({
    clue: { at: towards(first, second, -1), text: prefix + number, place: "outside" },
  });

/** @type {Draw} */
function littleKiller([first, second], [total]) {
  // A diagonal of one cell is a corner, and its clue stands above or below the grid.
  const [row, column] = first;
  const step = second
    ? stepBetween(first, second)
    : /** @type {Point} */ ([row === 1 ? 1 : -1, column === 1 ? -1 : 1]);
  const at = moved(first, step, -1);
  const tip = moved(at, step, 0.44);
  return {
    over: [line([moved(at, step, 0.26), tip], "sign"), arrowhead(at, tip, 0.11, "sign")],
    clue: { at, text: String(total), place: "outside" },
  };
}

/**
 * A rule that holds all over the grid, such as anti-knight, has no figure.
 * @type {Record<string, Draw | undefined>}
 */
const FIGURES = {
  killer: cage,
  sum: cage,
  region: shaded,
  windoku: shaded,
  clone: shaded,
  "row-indexer": shaded,
  "column-indexer": shaded,
  "box-indexer": shaded,
  diagonal: (cells) => {
    const [first, last] = ends(cells);
    return { under: [line([towards(first, last, -0.68), towards(last, first, -0.68)], "thin")] };
  },
  odd: (cells) => ({ under: cells.map((cell) => circle(cell, 0.38, "solid")) }),
  even: (cells) => ({ under: cells.map((cell) => square(cell, 0.72, "solid")) }),
  minimum: extreme(false),
  maximum: extreme(true),
  "greater-than": (cells) =>
    between(cells, arrowhead(cells[0], towards(middle(cells), cells[1], 0.08), 0.16, "sign")),
  difference: dot("white", 1),
  ratio: dot("black", 2),
  xv: (cells, [sum]) =>
    between(cells, label(middle(cells), { 5: "V", 10: "X" }[sum] ?? String(sum), 0.32, "haloed")),
  quadruple,
  thermometer,
  "slow-thermometer": thermometer,
  palindrome: band,
  whisper: band,
  "region-sum": band,
  entropic: band,
  modular: band,
  zipper: band,
  renban: unorderedBand,
  nabner: unorderedBand,
  between: ringed,
  "double-arrow": ringed,
  lockout: (cells) => ({
    under: [line(cells, "thin"), ...ends(cells).map((end) => diamond(end, 0.45, "ring"))],
  }),
  arrow,
  "little-killer": littleKiller,
  sandwich: outside(""),
  "x-sum": outside("Σ"),
  skyscraper: outside("▲"),
  "numbered-room": outside("#"),
};

/**
 * Clues in one place are written side by side in a cage, and one above the other outside the grid.
 * @param {Clue[]} clues all in one place
 */
function write(clues) {
  const [{ at, place }] = clues;
  const texts = clues.map(({ text }) => text);
  if (place === "corner")
    return [label(moved(at, [-0.32, -0.44]), texts.join(", "), 0.24, "total haloed")];
  const size = Math.min(0.38, 0.7 / texts.length);
  return texts.map((text, index) =>
    label(moved(at, [size, 0], index - (texts.length - 1) / 2), text, size, "outside"),
  );
}

/**
 * Replaces the drawing in a frame, which holds the two layers and the board.
 * @param {HTMLElement} frame
 * @param {Constraint[]} constraints
 * @param {number} side
 */
export function draw(frame, constraints, side) {
  /** @type {Record<"under" | "over", SVGElement[]>} */
  const layers = { under: [], over: [] };
  /** @type {Map<string, Clue[]>} */
  const clues = new Map();
  for (const { rule, cells, numbers } of constraints) {
    const figure = FIGURES[rule]?.(cells, numbers) ?? {};
    for (const layer of /** @type {const} */ (["under", "over"])) {
      if (!figure[layer]?.length) continue;
      const group = svg("g", { "data-rule": rule });
      group.append(...figure[layer]);
      layers[layer].push(group);
    }
    if (figure.clue) {
      const key = String(figure.clue.at);
      clues.set(key, [...(clues.get(key) ?? []), figure.clue]);
    }
  }
  // Wide figures go first, so that they hide no thin one.
  const depth = (/** @type {SVGElement} */ group) =>
    [".shade", ".band, .solid", ".thin", ".cage"].findIndex((look) => group.querySelector(look));
  layers.under.sort((a, b) => depth(a) - depth(b));
  layers.over.push(...[...clues.values()].flatMap(write));

  for (const [name, figures] of Object.entries(layers)) {
    const layer = frame.querySelector(`.${name}`);
    layer?.setAttribute("viewBox", `0.5 0.5 ${side} ${side}`);
    layer?.replaceChildren(...figures);
  }
  const hasMargin = [...clues.values()].some(([{ place }]) => place === "outside");
  frame.style.setProperty("--margin", hasMargin ? `${90 / (side + 1.8)}%` : "0");
  frame.classList.toggle("drawn", layers.under.length > 0);
}
