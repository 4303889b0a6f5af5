// A game and the scores as plain data, with the moves that change them.

/** @typedef {[cell: number, digit: number, marks: number]} Undo what a cell held before a move */
/**
 * @typedef {object} Game
 * @property {string} difficulty
 * @property {number[]} clues
 * @property {number[]} cells the clues and the player's digits
 * @property {number[]} marks bit d - 1 stands for digit d
 * @property {Undo[]} history
 * @property {Undo[]} [future] the moves that were taken back, which Redo makes again
 * @property {number} seconds
 * @property {number} hints
 * @property {boolean} won
 */
/** @typedef {{difficulty: string, seconds: number, hints: number}} Score */

const DIFFICULTIES = ["easy", "medium", "hard", "expert"];
const ALL_MARKS = 511;
const MOVES_KEPT = 1000;
const SCORES_KEPT = 3;

/**
 * @param {string} difficulty
 * @param {number[]} clues
 * @returns {Game}
 */
export function start(difficulty, clues) {
  const marks = clues.map(() => 0);
  return {
    difficulty,
    clues,
    cells: [...clues],
    marks,
    history: [],
    seconds: 0,
    hints: 0,
    won: false,
  };
}

/**
 * Writes a digit (0 erases) or toggles its pencil mark. Returns whether anything changed.
 * @param {Game} game
 * @param {number} cell
 * @param {number} digit
 * @param {boolean} pencil
 */
export function move(game, cell, digit, pencil) {
  const marking = pencil && digit > 0;
  if (game.won || game.clues[cell] || (marking && game.cells[cell])) return false;
  const written = marking ? 0 : digit;
  const marks = marking ? game.marks[cell] ^ (1 << (digit - 1)) : 0;
  if (written === game.cells[cell] && marks === game.marks[cell]) return false;
  game.history.push([cell, game.cells[cell], game.marks[cell]]);
  if (game.history.length > MOVES_KEPT) game.history.shift();
  delete game.future;
  game.cells[cell] = written;
  game.marks[cell] = marks;
  return true;
}

/**
 * Restores the cell that `from` ends with, notes in `to` what it held, and returns the cell.
 * @param {Game} game
 * @param {Undo[]} from
 * @param {Undo[]} to
 */
function restore(game, from, to) {
  const last = game.won ? undefined : from.pop();
  if (!last) return undefined;
  const [cell, digit, marks] = last;
  to.push([cell, game.cells[cell], game.marks[cell]]);
  game.cells[cell] = digit;
  game.marks[cell] = marks;
  return cell;
}

/**
 * Takes back the last move, and returns its cell.
 * @param {Game} game
 */
export function undo(game) {
  if (game.history.length > 0) game.future ??= [];
  return restore(game, game.history, game.future ?? []);
}

/**
 * Makes the move that was last taken back, and returns its cell.
 * @param {Game} game
 */
export function redo(game) {
  return restore(game, game.future ?? [], game.history);
}

/** @param {Game} game */
export function blanks(game) {
  return game.cells.filter((digit) => digit === 0).length;
}

/**
 * The best scores at one difficulty: fewest hints first, then fastest.
 * @param {Score[]} scores
 * @param {string} difficulty
 */
export function best(scores, difficulty) {
  return scores
    .filter((score) => score.difficulty === difficulty)
    .sort((a, b) => a.hints - b.hints || a.seconds - b.seconds)
    .slice(0, SCORES_KEPT);
}

/**
 * The scores worth keeping once `score` has joined them.
 * @param {Score[]} scores
 * @param {Score} score
 */
export function withScore(scores, score) {
  return DIFFICULTIES.flatMap((difficulty) => best([...scores, score], difficulty));
}

/**
 * @param {any} value
 * @param {number} [most]
 */
function isWhole(value, most = Number.MAX_SAFE_INTEGER) {
  return Number.isInteger(value) && value >= 0 && value <= most;
}

/**
 * @param {any} value
 * @param {number} most
 */
function isGrid(value, most) {
  return Array.isArray(value) && value.length === 81 && value.every((item) => isWhole(item, most));
}

/** @param {any} value */
function isScore(value) {
  return DIFFICULTIES.includes(value?.difficulty) && isWhole(value.seconds) && isWhole(value.hints);
}

/**
 * @param {any} value
 * @returns {value is Score[]}
 */
export function isScores(value) {
  return Array.isArray(value) && value.every(isScore);
}

/**
 * @param {any} value
 * @returns {value is Game}
 */
export function isGame(value) {
  if (!isScore(value) || typeof value.won !== "boolean") return false;
  const { clues, cells, marks, history, future = [] } = /** @type {Game} */ (value);
  return (
    isGrid(clues, 9) &&
    isGrid(cells, 9) &&
    isGrid(marks, ALL_MARKS) &&
    clues.every((clue, cell) => clue === 0 || clue === cells[cell]) &&
    Array.isArray(history) &&
    Array.isArray(future) &&
    [...history, ...future].every(
      (step) =>
        Array.isArray(step) &&
        isWhole(step[0], 80) &&
        clues[step[0]] === 0 &&
        isWhole(step[1], 9) &&
        isWhole(step[2], ALL_MARKS),
    )
  );
}
