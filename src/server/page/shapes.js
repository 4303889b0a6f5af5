// SVG shapes on a grid. A cell is one unit wide, and the cell [row, column] is centred on that point.

/** @typedef {import("./api.js").Cell} Cell */
/** @typedef {[row: number, column: number]} Point */

/** How far a cage's outline lies inside its cells. */
const INSET = 0.08;
/** @type {Point[]} */
const STEPS = [
  [-1, 0],
  [0, 1],
  [1, 0],
  [0, -1],
];

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number>} attributes
 */
export function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @type {(from: Point, step: Point, times?: number) => Point} */
export const moved = ([row, column], [down, right], times = 1) => [
  row + down * times,
  column + right * times,
];

/** @type {(from: Point, to: Point) => Point} */
export const stepBetween = (from, to) => moved(to, from, -1);

/** @type {(from: Point, to: Point) => number} */
export const distance = (from, to) => Math.hypot(...stepBetween(from, to));

/** @type {(from: Point, to: Point, length: number) => Point} */
export const towards = (from, to, length) =>
  moved(from, stepBetween(from, to), length / (distance(from, to) || 1));

/** @type {(points: Point[]) => Point} */
export const middle = (points) =>
  points.reduce((sum, point) => moved(sum, point, 1 / points.length), [0, 0]);

/** @param {Point[]} points */
const through = (points) => `M${points.map(([row, column]) => `${column} ${row}`).join("L")}`;

/** @type {(points: Point[], look: string) => SVGElement} */
export const line = (points, look) => svg("path", { d: through(points), class: look });

/** @type {(centre: Point, radius: number, look: string) => SVGElement} */
export const circle = ([cy, cx], r, look) => svg("circle", { cx, cy, r, class: look });

/** @type {(centre: Point, width: number, look: string) => SVGElement} */
export const square = ([row, column], width, look) =>
  svg("rect", { x: column - width / 2, y: row - width / 2, width, height: width, class: look });

/** @type {(centre: Point, radius: number, look: string) => SVGElement} */
export const diamond = (centre, radius, look) =>
  svg("path", { d: `${through(STEPS.map((step) => moved(centre, step, radius)))}Z`, class: look });

/**
 * A rounded outline around some cells.
 * @param {Cell[]} cells
 * @param {string} look
 */
export function pill(cells, look) {
  const radius = 0.38;
  const [rows, columns] = [cells.map(([row]) => row), cells.map(([, column]) => column)];
  const [x, y] = [Math.min(...columns) - radius, Math.min(...rows) - radius];
  const [width, height] = [Math.max(...columns) + radius - x, Math.max(...rows) + radius - y];
  return svg("rect", { x, y, width, height, rx: radius, class: look });
}

/**
 * The head of an arrow that comes from `from`.
 * @param {Point} from
 * @param {Point} tip
 * @param {number} length
 * @param {string} look
 */
export function arrowhead(from, tip, length, look) {
  const base = towards(tip, from, length);
  const [down, right] = stepBetween(base, tip);
  return line([moved(base, [right, -down], 0.8), tip, moved(base, [-right, down], 0.8)], look);
}

/**
 * @param {Point} at
 * @param {string} text
 * @param {number} size
 * @param {string} [look]
 */
export function label([row, column], text, size, look = "") {
  // Browsers round tiny font sizes, so the text is set large and scaled down.
  const transform = `translate(${column} ${row}) scale(${size / 20})`;
  const element = svg("text", { transform, "font-size": 20, class: look });
  element.textContent = text;
  return element;
}

/**
 * The dashed outline of a cage.
 * @param {Cell[]} cells
 */
export function outline(cells) {
  const inside = new Set(cells.map(String));
  const has = (/** @type {Point} */ cell) => inside.has(String(cell));
  /** @type {(cell: Cell, out: Point, along: Point) => Point} */
  const end = (cell, out, along) => {
    const next = moved(cell, along);
    const corner = !has(next) ? -INSET : has(moved(next, out)) ? INSET : 0;
    return moved(moved(cell, out, 0.5 - INSET), along, 0.5 + corner);
  };
  const edges = cells.flatMap((cell) =>
    STEPS.filter((out) => !has(moved(cell, out))).map((out) =>
      through([end(cell, out, [out[1], -out[0]]), end(cell, out, [-out[1], out[0]])]),
    ),
  );
  return svg("path", { d: edges.join(""), class: "cage" });
}
