// The Play tab.

import * as api from "./api.js";
import { Board } from "./board.js";
import { Message, find, make, onClick } from "./dom.js";
import { best, isGame, isScores, move, start, undo, withScore } from "./game.js";
import { blamed, indexOf, toRows } from "./grid.js";
import { Slot } from "./storage.js";
import { capital, clock, count, reason } from "./words.js";

/** @typedef {import("./game.js").Game} Game */

const panel = find("play", HTMLElement);
const grid = find("play-board", HTMLElement);
const difficulty = find("difficulty", HTMLSelectElement);
const timer = find("timer", HTMLElement);
const status = new Message("play-status");
const notice = new Message("notice");
const board = new Board(grid, find("play-pad", HTMLElement), write);
const savedGame = new Slot("game", isGame, warn);
const savedScores = new Slot("scores", isScores, warn);
const dealing = new api.Latest();
const judging = new api.Latest();
const hinting = new api.Latest();
/** @type {Set<string>} */
const warnings = new Set();

/** @type {Game | undefined} */
let game;
/** @type {Set<number>} */
let wrong = new Set();
let pencil = false;
let flagBlanks = false;

export function openPlay() {
  onClick("new-game", newGame);
  onClick("undo", takeBack);
  onClick("pencil", togglePencil);
  onClick("hint", hint);
  onClick("verify", verify);
  difficulty.addEventListener("change", drawScores);
  panel.addEventListener("keydown", shortcut);
  setInterval(tick, 1000);

  game = savedGame.load();
  if (game) difficulty.value = game.difficulty;
  drawScores();
  if (!game) return newGame();
  draw(game);
  if (game.won) return status.say(victory(game), "win");
  return judge(game, "Your game is as you left it.");
}

/** @param {string} warning */
function warn(warning) {
  notice.say([...warnings.add(warning)].join(" "), "warn");
}

async function newGame() {
  if (game && !game.won && game.history.length > 0 && !confirm("Give up this game?")) return;
  const level = difficulty.value;
  status.say("Making a puzzle…");
  try {
    const { puzzle } = await api.generate(level, dealing.next());
    judging.cancel();
    hinting.cancel();
    game = start(level, puzzle.flat());
    wrong = new Set();
    flagBlanks = false;
    savedGame.save(game);
    draw(game);
    board.select(game.cells.indexOf(0));
    status.say("Fill every row, column and box with 1 to 9.");
  } catch (error) {
    status.fail(error);
  }
}

/**
 * @param {number} cell
 * @param {number} digit
 */
function write(cell, digit) {
  if (game && move(game, cell, digit, pencil)) moved(game);
}

function takeBack() {
  const cell = game && undo(game);
  if (!game || cell === undefined) return;
  board.select(cell);
  moved(game);
}

function togglePencil() {
  pencil = !pencil;
  find("pencil", HTMLElement).ariaPressed = String(pencil);
  if (!game?.won) status.say(pencil ? "Digits are now pencil marks." : "Digits are now answers.");
}

async function hint() {
  if (!game || game.won) return;
  try {
    const reply = await api.hint(toRows(game.cells), hinting.next());
    if (reply.step) {
      const { technique, digit, text } = reply.step;
      const cell = indexOf(reply.step.cell, 9);
      move(game, cell, digit, false);
      game.hints++;
      board.select(cell);
      moved(game, `${capital(technique)}: ${text}`);
    } else if (reply.status === "unsolvable") {
      status.say("One of your digits is wrong: no solution is left. Undo, then ask again.", "bad");
    } else if (reply.status === "conflict") {
      status.say("Clear the repeated digits first.", "bad");
    } else {
      await judge(game, reason(reply));
    }
  } catch (error) {
    status.fail(error);
  }
}

function verify() {
  if (!game || game.won) return;
  flagBlanks = true;
  judge(game);
}

/**
 * @param {Game} game
 * @param {string} [note]
 */
function moved(game, note) {
  hinting.cancel();
  flagBlanks = false;
  savedGame.save(game);
  draw(game);
  judge(game, note);
}

/**
 * Asks the service for the repeats, and whether the game is won.
 * @param {Game} game
 * @param {string} [note] what to say if there is no repeat
 */
async function judge(game, note) {
  try {
    const verdict = await api.check(
      { grid: toRows(game.cells), expect: "solved", strategy: "sequential" },
      judging.next(),
    );
    wrong = blamed(verdict, 9);
    const empty =
      flagBlanks && blanks(game) > 0 ? ` ${count(blanks(game), "empty cell")} marked.` : "";
    if (verdict.status === "valid") win(game);
    else if (verdict.status === "conflict") status.say(reason(verdict) + empty, "bad");
    else status.say(note ?? `No repeats so far.${empty}`);
    draw(game);
  } catch (error) {
    status.fail(error);
  }
}

/** @param {Game} game */
function win(game) {
  game.won = true;
  savedGame.save(game);
  const score = { difficulty: game.difficulty, seconds: game.seconds, hints: game.hints };
  const scores = withScore(savedScores.load() ?? [], score);
  savedScores.save(scores);
  difficulty.value = game.difficulty;
  drawScores();
  const record = best(scores, game.difficulty)[0] === score;
  status.say(victory(game) + (record ? " That is your best yet." : ""), "win");
}

/** @param {Game} game */
function victory({ seconds, hints }) {
  return `You won in ${clock(seconds)}, with ${count(hints, "hint")}!`;
}

/** @param {Game} game */
function blanks(game) {
  return game.cells.filter((digit) => digit === 0).length;
}

/** The clock runs only while the game can be seen. */
function tick() {
  if (!game || game.won || panel.hidden || document.hidden) return;
  game.seconds++;
  timer.textContent = clock(game.seconds);
  // A window left open beside the one in use must not save over its game.
  if (document.hasFocus()) savedGame.save(game);
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  if (event.altKey || event.target === difficulty) return;
  /** @type {Record<string, (() => unknown) | undefined>} */
  const actions =
    event.ctrlKey || event.metaKey
      ? { z: takeBack }
      : { u: takeBack, p: togglePencil, h: hint, c: verify };
  const action = actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

/** @param {Game} game */
function draw(game) {
  board.show({ cells: game.cells, clues: game.clues, marks: game.marks, wrong, flagBlanks });
  grid.classList.toggle("won", game.won);
  timer.textContent = clock(game.seconds);
  find("game-level", HTMLElement).textContent = capital(game.difficulty);
  find("game-left", HTMLElement).textContent = game.won ? "Solved" : `${blanks(game)} to go`;
  // Not `disabled`, which would drop the keyboard focus from the button just pressed.
  find("undo", HTMLElement).ariaDisabled = String(game.won || game.history.length === 0);
  for (const id of ["hint", "verify"]) find(id, HTMLElement).ariaDisabled = String(game.won);
}

function drawScores() {
  const items = best(savedScores.load() ?? [], difficulty.value).map(({ seconds, hints }) => {
    const item = make("li");
    item.append(
      make("strong", "", clock(seconds)),
      make("span", "muted", ` with ${count(hints, "hint")}`),
    );
    return item;
  });
  find("scores-title", HTMLElement).textContent = `Best scores: ${difficulty.value}`;
  find("scores", HTMLElement).replaceChildren(...items);
  find("no-scores", HTMLElement).hidden = items.length > 0;
}
