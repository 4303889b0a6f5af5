// The Play tab.

import * as api from "./api.js";
import { Board } from "./board.js";
import { Message, find, onClick, onSingleClick, warn } from "./dom.js";
import {
  addMistakes,
  blanks,
  fillMarks,
  isGame,
  mistakesOf,
  move,
  redo,
  restart,
  start,
  undo,
} from "./game.js";
import { blamed, indexOf, placesOf, toRows } from "./grid.js";
import { explainMistakes, explainStep } from "./hints.js";
import { historyKey, onKey } from "./keys.js";
import { Requests } from "./requests.js";
import { addScore, drawScores } from "./scores.js";
import { Slot } from "./storage.js";
import { capital, clock, count, reason } from "./words.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {import("./hints.js").Remark} Remark */

/** @type {Record<string, number[] | undefined>} The fewest clues and the most, so that an easier game looks easier. */
const CLUES = { easy: [38, 42], medium: [30, 34] };

const PAUSED = "Paused. The clock stands still.";

const panel = find("play", HTMLElement);
const grid = find("play-board", HTMLElement);
const difficulty = find("difficulty", HTMLSelectElement);
const timer = find("timer", HTMLElement);
const status = new Message("play-status");
const board = new Board(grid, find("play-pad", HTMLElement), write);
const saved = new Slot("game", isGame, warn);
const dealing = new Requests((why, isDown) => isDown && tell({ text: why, tone: "wait" }));
const hinting = new Requests((why) => tell({ text: why, tone: "wait" }));
const judging = new Requests((why) => {
  repeats = new Set();
  tell({ text: why, tone: "wait" });
});

/** @type {Game | undefined} */
let game;
/** @type {Set<number>} */
let repeats = new Set();
/** @type {Remark | undefined} The hint on show. */
let shownHint;
let pencil = false;
let flagBlanks = false;
/** False once another window has saved the game: this one then only follows, until it is used. */
let inUse = true;

export function openPlay() {
  onSingleClick("new-game", newGame);
  onSingleClick("play-again", newGame);
  onSingleClick("hint", hint);
  onClick("undo", () => play(undo));
  onClick("redo", () => play(redo));
  onClick("fill-marks", () => play(fillMarks));
  onClick("restart", () => play(restart));
  onClick("pause", togglePause);
  onClick("pencil", togglePencil);
  onClick("verify", verify);
  difficulty.addEventListener("change", () => drawScores(difficulty.value));
  onKey(panel, press);
  addEventListener("storage", follow);
  addEventListener("storage", () => drawScores(difficulty.value));
  for (const type of ["focus", "keydown", "pointerdown", "click"])
    addEventListener(type, takeOver, { capture: true });
  setInterval(tick, 1000);

  const stored = saved.load();
  if (stored) begin(stored, "Your game is as you left it.");
  else {
    drawScores(difficulty.value);
    newGame();
  }
}

/**
 * @param {Game} next
 * @param {string} greeting
 */
function begin(next, greeting) {
  hinting.cancel();
  judging.cancel();
  game = next;
  repeats = new Set();
  flagBlanks = false;
  difficulty.value = game.difficulty;
  drawScores(game.difficulty);
  tell(
    game.won ? { text: victory(game), tone: "win" } : { text: game.isPaused ? PAUSED : greeting },
  );
  board.select(Math.max(game.cells.indexOf(0), 0));
  if (!game.won && !game.isPaused) judge(game, { text: greeting });
}

/** Takes on what another window has saved, so that this one never saves an older game over it. */
function follow() {
  if (!saved.hasChanged()) return;
  const stored = saved.load();
  if (!stored) return;
  inUse = false;
  if (game) game.seconds = stored.seconds;
  timer.textContent = clock(stored.seconds);
  if (JSON.stringify(stored) !== JSON.stringify(game)) {
    dealing.cancel();
    begin(stored, "This is the game from your other window.");
  }
}

function takeOver() {
  follow();
  if (inUse) return;
  inUse = true;
  // The other window may have closed between its last digit and the verdict.
  if (game && !game.won && blanks(game) === 0) judge(game);
}

async function newGame() {
  if (game && !game.won && game.history.length > 0 && !confirm("Give up this game?")) return;
  const level = difficulty.value;
  tell({ text: "Making a puzzle…", tone: "wait" });
  try {
    const { puzzle } = await dealing.run((signal) =>
      api.generate({ difficulty: level, clues: CLUES[level] }, signal),
    );
    const dealt = start(level, puzzle.flat());
    saved.save(dealt);
    begin(dealt, "Fill every row, column and box with 1 to 9.");
    if (grid.getBoundingClientRect().top < 0) scrollTo(0, 0);
  } catch (error) {
    status.fail(error);
  }
}

/**
 * @param {number} cell
 * @param {number} digit
 */
function write(cell, digit) {
  play((game) => move(game, cell, digit, pencil));
}

/** @param {(game: Game) => number | undefined} step makes a move, and returns its cell if it did */
function play(step) {
  if (!game || game.isPaused) return;
  const digits = String(game.cells);
  const cell = step(game);
  // A hint stays on show while only pencil marks change.
  if (cell !== undefined) moved(game, cell, digits === String(game.cells) ? shownHint : undefined);
}

function togglePause() {
  if (!game || game.won) return;
  game.isPaused = !game.isPaused || undefined;
  saved.save(game);
  hinting.cancel();
  judging.cancel();
  if (game.isPaused) return tell({ text: PAUSED });
  tell({ text: "The game goes on." });
  judge(game, { text: "The game goes on." });
}

function togglePencil() {
  pencil = !pencil;
  find("pencil", HTMLElement).ariaPressed = String(pencil);
  // A hint, or the news that the service is late, matters more.
  if (!game?.won && !game?.isPaused && !shownHint && !judging.busy)
    tell({ text: `Digits are now ${pencil ? "pencil marks" : "answers"}.` });
}

async function hint() {
  if (!game || game.won || game.isPaused || hinting.busy) return;
  const [puzzle, progress] = [toRows(game.clues), toRows(game.cells)];
  try {
    const reply = await hinting.run((signal) => api.hint(puzzle, progress, signal));
    if (reply.wrong_cells?.length) pointOut(game, reply.wrong_cells);
    else if (reply.step) {
      const cell = indexOf(reply.step.cell, 9);
      move(game, cell, reply.step.digit, false);
      game.hints++;
      moved(game, cell, explainStep(reply.step, board));
    } else judge(game, { text: reason(reply) });
  } catch (error) {
    status.fail(error);
  }
}

/**
 * @param {Game} game
 * @param {api.Cell[]} cells
 */
function pointOut(game, cells) {
  const isNews = addMistakes(game, placesOf(cells, 9));
  saved.save(game);
  board.select(indexOf(cells[0], 9));
  const remark = explainMistakes(cells, isNews);
  tell(remark);
  // A verdict that is still to come would replace the remark.
  if (judging.busy) judge(game, remark);
}

function verify() {
  if (!game || game.won || game.isPaused) return;
  flagBlanks = true;
  judge(game);
}

/**
 * @param {Game} game
 * @param {number} cell
 * @param {Remark} [remark]
 */
function moved(game, cell, remark) {
  // A puzzle that arrived later would replace the game that the player has gone on with.
  dealing.cancel();
  hinting.cancel();
  flagBlanks = false;
  shownHint = remark;
  repeats.delete(cell);
  saved.save(game);
  draw();
  board.select(cell);
  judge(game, remark);
}

/**
 * Asks the service for the repeats, and whether the game is won.
 * @param {Game} game
 * @param {Remark} [remark] what to say if there is no repeat
 */
async function judge(game, remark) {
  const grid = toRows(game.cells);
  try {
    const verdict = await judging.run((signal) =>
      api.check({ grid, expect: "solved", strategy: "sequential" }, signal),
    );
    repeats = blamed(verdict, 9);
    const empty =
      flagBlanks && blanks(game) > 0 ? ` ${count(blanks(game), "empty cell")} marked.` : "";
    if (verdict.status === "conflict" && remark?.tone !== "bad")
      tell({ text: reason(verdict) + empty, tone: "bad" });
    else if (verdict.status === "valid" && inUse) win(game);
    else tell(remark ?? { text: `No repeats so far.${empty}` });
  } catch (error) {
    if (!status.fail(error)) return;
    repeats = new Set();
    draw();
  }
}

/** @param {Game} game */
function win(game) {
  game.won = true;
  saved.save(game);
  const isBest = addScore(game);
  difficulty.value = game.difficulty;
  drawScores(game.difficulty);
  tell({ text: victory(game) + (isBest ? " That is your best yet." : ""), tone: "win" });
}

/** @param {Game} game */
function victory({ seconds, hints }) {
  return `You won in ${clock(seconds)}, with ${count(hints, "hint")}!`;
}

/** The clock runs only while the game can be seen, and a full grid is not known to be wrong. */
function tick() {
  follow();
  if (!game || game.won || game.isPaused || !inUse || panel.hidden || document.hidden) return;
  if (blanks(game) === 0 && repeats.size + mistakesOf(game).size === 0) return;
  game.seconds++;
  timer.textContent = clock(game.seconds);
  if (document.hasFocus()) saved.save(game);
}

/** @param {KeyboardEvent} event */
function press(event) {
  const [back, forward] = [() => play(undo), () => play(redo)];
  /** @type {Record<string, (() => unknown) | undefined>} */
  const actions = {
    undo: back,
    redo: forward,
    u: back,
    r: forward,
    p: togglePencil,
    h: hint,
    c: verify,
  };
  const isPlain = !event.ctrlKey && !event.metaKey && event.key.length === 1;
  const action = actions[historyKey(event) ?? (isPlain ? event.key.toLowerCase() : "")];
  if (!action) return board.press(event);
  event.preventDefault();
  if (!event.repeat || action === back || action === forward) action();
}

/**
 * Shows a message, with the board as it now is.
 * @param {Remark} remark
 */
function tell(remark) {
  status.say(remark.text, remark.tone);
  find("hint-steps", HTMLElement).replaceChildren(...(remark.steps ?? []));
  find("hint-card", HTMLElement).hidden = !remark.steps;
  shownHint = remark.lit && remark;
  draw();
}

function draw() {
  if (!game) return;
  const { cells, clues, marks, won, isPaused, history, future = [] } = game;
  const view = {
    cells,
    clues,
    marks,
    wrong: repeats,
    mistakes: mistakesOf(game),
    lit: shownHint?.lit,
    flagBlanks,
  };
  board.show(isPaused ? { cells: cells.map(() => 0) } : view);
  find("pause", HTMLElement).textContent = isPaused ? "Resume" : "Pause";
  find("play-again", HTMLElement).hidden = !won;
  grid.classList.toggle("won", won);
  timer.textContent = clock(game.seconds);
  find("game-level", HTMLElement).textContent = capital(game.difficulty);
  find("game-left", HTMLElement).textContent = won ? "Solved" : `${blanks(game)} to go`;
  find("game-hints", HTMLElement).textContent = count(game.hints, "hint");
  // Not `disabled`, which would drop the keyboard focus from the button just pressed.
  const isIdle = won || isPaused === true;
  find("undo", HTMLElement).ariaDisabled = String(isIdle || history.length === 0);
  find("redo", HTMLElement).ariaDisabled = String(isIdle || future.length === 0);
  find("pause", HTMLElement).ariaDisabled = String(won);
  for (const id of ["hint", "verify", "fill-marks", "restart"])
    find(id, HTMLElement).ariaDisabled = String(isIdle);
}
