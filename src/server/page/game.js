// A game and the scores as plain data, with the moves that change them.

import { CLASSIC, arePeers } from "./grid.js";

/** @typedef {[cell: number, digit: number, marks: number]} Content what a cell holds */
/** @typedef {[...Content, others?: Content[]]} Undo what the cells of a move held before it */
/**
 * @typedef {object} Game
 * @property {string} difficulty
 * @property {number[]} clues
 * @property {number[]} cells the clues and the player's digits
 * @property {number[]} marks bit d - 1 stands for digit d
 * @property {Undo[]} history
 * @property {Undo[]} [future] the moves that were taken back, which Redo makes again
 * @property {[cell: number, digit: number][]} [mistakes] the wrong digits that hints have pointed out
 * @property {number} seconds
 * @property {number} hints
 * @property {boolean} won
 * @property {boolean} [isPaused]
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

/** @param {number} digit */
const markOf = (digit) => 1 << (digit - 1);

/**
 * Puts contents into their cells, and returns what those held.
 * @param {Game} game
 * @param {Content[]} contents
 * @returns {Undo}
 */
function exchange(game, contents) {
  const [first, ...others] = contents.map(([cell, digit, marks]) => {
    /** @type {Content} */
    const held = [cell, game.cells[cell], game.marks[cell]];
    [game.cells[cell], game.marks[cell]] = [digit, marks];
    return held;
  });
  return others.length > 0 ? [...first, others] : first;
}

/**
 * Makes one move of any number of cells. Returns the first cell that changed, if any did.
 * @param {Game} game
 * @param {Content[]} contents
 */
function change(game, contents) {
  const changes = contents.filter(
    ([cell, digit, marks]) =>
      !game.clues[cell] && (digit !== game.cells[cell] || marks !== game.marks[cell]),
  );
  if (game.won || changes.length === 0) return undefined;
  game.history.push(exchange(game, changes));
  if (game.history.length > MOVES_KEPT) game.history.shift();
  delete game.future;
  return changes[0][0];
}

/**
 * Writes a digit (0 erases) and clears its marks in the same row, column and box, or else toggles
 * its pencil mark.
 * @param {Game} game
 * @param {number} cell
 * @param {number} digit
 * @param {boolean} pencil
 */
export function move(game, cell, digit, pencil) {
  const { clues, cells, marks } = game;
  if (digit === 0) return change(game, [[cell, 0, 0]]);
  if (pencil)
    return cells[cell] ? undefined : change(game, [[cell, 0, marks[cell] ^ markOf(digit)]]);
  if (clues[cell] || cells[cell] === digit) return undefined;
  const peers = [...cells.keys()].filter(
    (other) => other !== cell && arePeers(CLASSIC, cell, other),
  );
  /** @type {Content[]} */
  const cleared = peers.map((other) => [other, cells[other], marks[other] & ~markOf(digit)]);
  return change(game, [[cell, digit, 0], ...cleared]);
}

/**
 * Marks in each blank the digits that its row, column and box do not have.
 * @param {Game} game
 */
export function fillMarks(game) {
  /** @param {number} cell */
  const missing = (cell) =>
    game.cells.reduce(
      (marks, digit, other) =>
        digit && arePeers(CLASSIC, cell, other) ? marks & ~markOf(digit) : marks,
      ALL_MARKS,
    );
  return change(
    game,
    game.cells.map((digit, cell) => [cell, digit, digit ? 0 : missing(cell)]),
  );
}

/**
 * Erases all digits and marks. The time and the hints stay, as the player has seen the puzzle.
 * @param {Game} game
 */
export function restart(game) {
  return change(
    game,
    game.cells.map((_, cell) => [cell, 0, 0]),
  );
}

/**
 * The cells that hold a digit which a hint has called wrong.
 * @param {Game} game
 */
export function mistakesOf({ mistakes = [], cells }) {
  return new Set(mistakes.filter(([cell, digit]) => cells[cell] === digit).map(([cell]) => cell));
}

/**
 * Notes that a hint has called the digits of some cells wrong. Returns whether that was news, which
 * counts as a hint.
 * @param {Game} game
 * @param {Set<number>} cells
 */
export function addMistakes(game, cells) {
  const known = mistakesOf(game);
  const fresh = [...cells].filter((cell) => !known.has(cell));
  for (const cell of fresh) (game.mistakes ??= []).push([cell, game.cells[cell]]);
  if (fresh.length > 0) game.hints++;
  return fresh.length > 0;
}

/**
 * Restores the cells that `from` ends with, notes in `to` what they held, and returns the first.
 * @param {Game} game
 * @param {Undo[]} from
 * @param {Undo[]} to
 */
function restore(game, from, to) {
  const last = game.won ? undefined : from.pop();
  if (!last) return undefined;
  const [cell, digit, marks, others = []] = last;
  to.push(exchange(game, [[cell, digit, marks], ...others]));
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

/**
 * @param {any} value
 * @param {(item: any) => boolean} isItem
 */
function isListOf(value, isItem) {
  return Array.isArray(value) && value.every(isItem);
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
  return isListOf(value, isScore);
}

/**
 * @param {any} value
 * @returns {value is Game}
 */
export function isGame(value) {
  if (!isScore(value) || typeof value.won !== "boolean") return false;
  const { clues, cells, marks, history, future = [], mistakes = [] } = /** @type {Game} */ (value);
  /** @param {any} it */
  const isEntry = (it) =>
    Array.isArray(it) && isWhole(it[0], 80) && clues[it[0]] === 0 && isWhole(it[1], 9);
  /** @param {any} it */
  const isContent = (it) => isEntry(it) && isWhole(it[2], ALL_MARKS);
  /** @param {any} it */
  const isMove = (it) => isContent(it) && isListOf(it[3] ?? [], isContent);
  return (
    isGrid(clues, 9) &&
    isGrid(cells, 9) &&
    isGrid(marks, ALL_MARKS) &&
    clues.every((clue, cell) => clue === 0 || clue === cells[cell]) &&
    isListOf(history, isMove) &&
    isListOf(future, isMove) &&
    isListOf(mistakes, isEntry)
  );
}
