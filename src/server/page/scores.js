// The list of best scores.

import { find, make, warn } from "./dom.js";
import { best, isScores, withScore } from "./game.js";
import { Slot } from "./storage.js";
import { clock, count } from "./words.js";

const saved = new Slot("scores", isScores, warn);

/**
 * Stores the score of a won game, and returns whether it is the best at its difficulty.
 * @param {import("./game.js").Game} game
 */
export function addScore({ difficulty, seconds, hints }) {
  const score = { difficulty, seconds, hints };
  const scores = withScore(saved.load() ?? [], score);
  saved.save(scores);
  return best(scores, difficulty)[0] === score;
}

/** @param {string} difficulty */
export function drawScores(difficulty) {
  const items = best(saved.load() ?? [], difficulty).map(({ seconds, hints }) => {
    const item = make("li");
    item.append(
      make("strong", "", clock(seconds)),
      make("span", "muted", ` with ${count(hints, "hint")}`),
    );
    return item;
  });
  find("scores-title", HTMLElement).textContent = `Best scores: ${difficulty}`;
  find("scores", HTMLElement).replaceChildren(...items);
  find("no-scores", HTMLElement).hidden = items.length > 0;
}
