// The geometry of a grid: which cells make up which unit. The rules live in the service.

/**
 * @typedef {object} Shape
 * @property {number} side
 * @property {number} boxRows
 * @property {number} boxColumns
 * @property {number[]} [regionOf] where regions replace the boxes: each cell's, from 1, or 0 for none
 */
/** @typedef {"row" | "column" | "box"} UnitKind */

/** @type {Shape} */
export const CLASSIC = { side: 9, boxRows: 3, boxColumns: 3 };

/** Above this side the digits would be too small to read. */
export const LARGEST_DRAWN = 25;

/**
 * @param {string} box such as "2x3"
 * @param {import("./api.js").Cell[][]} [regions]
 * @returns {Shape}
 */
export function shapeOf(box, regions) {
  const [boxRows, boxColumns] = box.split("x").map(Number);
  const side = boxRows * boxColumns;
  if (!regions) return { side, boxRows, boxColumns };
  const regionOf = Array(side * side).fill(0);
  for (const [index, region] of regions.entries())
    for (const cell of region) regionOf[indexOf(cell, side)] = index + 1;
  return { side, boxRows, boxColumns, regionOf };
}

/**
 * The units that hold a cell, counted from 1 as the service does.
 * @param {Shape} shape
 * @param {number} cell
 * @returns {Record<UnitKind, number>}
 */
export function unitsOf({ side, boxRows, boxColumns, regionOf }, cell) {
  const row = Math.floor(cell / side);
  const column = cell % side;
  const box = Math.floor(row / boxRows) * boxRows + Math.floor(column / boxColumns);
  return { row: row + 1, column: column + 1, box: regionOf?.[cell] ?? box + 1 };
}

/**
 * Whether two cells are in one row, column or box.
 * @param {Shape} shape
 * @param {number} cell
 * @param {number} other
 */
export function arePeers(shape, cell, other) {
  const [a, b] = [unitsOf(shape, cell), unitsOf(shape, other)];
  return a.row === b.row || a.column === b.column || a.box === b.box;
}

/**
 * The place in reading order of a cell as the service names it.
 * @param {import("./api.js").Cell} cell
 * @param {number} side
 */
export function indexOf([row, column], side) {
  return (row - 1) * side + column - 1;
}

/**
 * @param {import("./api.js").Cell[]} cells
 * @param {number} side
 */
export function placesOf(cells, side) {
  return new Set(cells.map((cell) => indexOf(cell, side)));
}

/**
 * The cells that a verdict blames.
 * @param {import("./api.js").Verdict} verdict
 * @param {number} side
 */
export function blamed({ conflicts = [], violations = [], cells = [] }, side) {
  const all = [...cells, ...[...conflicts, ...violations].flatMap((fault) => fault.cells)];
  return placesOf(all, side);
}

/** @param {number[]} cells a square grid in reading order */
export function toRows(cells) {
  const side = Math.sqrt(cells.length);
  return Array.from({ length: side }, (_, row) => cells.slice(row * side, (row + 1) * side));
}
