import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { useSite } from "./harness.js";
import {
  PUZZLE,
  SOLUTION,
  afterTimers,
  cell,
  checkCell,
  digits,
  item,
  numbers,
  resumed,
  shows,
  storedGame,
} from "./tools.js";

const visit = useSite();

test("digits, pencil marks, the time and undo survive a reload", () =>
  visit(resumed, async (page) => {
    await cell(page, 2).click();
    await page.locator("#play-pad button", { hasText: "4" }).click();
    for (const key of ["ArrowRight", "p", "2", "6"]) await page.keyboard.press(key);
    await page.reload();
    await shows(page, "#play-status", "as you left it");
    assert.equal(await cell(page, 2).textContent(), "4");
    assert.equal(
      await cell(page, 3).getAttribute("aria-label"),
      "Row 1, column 4: empty, marks 2 6",
    );
    assert.match(await page.textContent("#timer"), /^\d\d:\d\d$/);
    for (let moves = 0; moves < 3; moves++) await page.click("#undo");
    assert.equal(await digits(page, "#play-board"), PUZZLE);
  }));

for (const [name, key, text, fault] of [
  ["a cut-off game", "ninefold.game", storedGame().slice(0, 50), "damaged"],
  ["a game of the wrong shape", "ninefold.game", storedGame({ cells: [1] }), "damaged"],
  ["a newer game", "ninefold.game", '{"version":2,"data":{}}', "newer"],
  ["a damaged list of scores", "ninefold.scores", '{"version":1,"data":[null]}', "damaged"],
]) {
  test(`${name} is set aside, not overwritten`, () =>
    visit({ stored: { [key]: text, [`${key}.aside.1`]: "earlier" } }, async (page) => {
      await shows(page, "#notice", fault);
      await shows(page, "#game-level", "Easy");
      assert.equal(await item(page, `${key}.aside.1`), "earlier");
      assert.equal(await item(page, `${key}.aside.2`), text);
    }));
}

test("a game and scores that the first release stored open whole", async () => {
  const stored = JSON.parse(await readFile(new URL("stored-v1.json", import.meta.url), "utf8"));
  const game = JSON.parse(stored["ninefold.game"]).data;
  await visit({ stored }, async (page) => {
    await shows(page, "#play-status", "as you left it");
    await shows(page, "#scores", "with 1 hint");
    assert.equal(await page.textContent("#notice"), "");
    assert.equal(await page.textContent("#game-level"), "Hard");
    assert.equal(await page.textContent("#game-hints"), "1 hint");
    assert.equal(await page.textContent("#play-board .marks"), "29");
    const now = JSON.parse(await item(page, "ninefold.game"));
    assert(now.data.seconds >= game.seconds);
    assert.deepEqual(now, { version: 1, data: { ...game, seconds: now.data.seconds } });
    assert.equal(await item(page, "ninefold.scores"), stored["ninefold.scores"]);
    for (let moves = 0; moves < game.history.length; moves++) await page.click("#undo");
    assert.deepEqual(numbers(await digits(page, "#play-board")), game.clues);
  });
});

test("an idle tab does not save over the game of another", () =>
  visit(resumed, async (first) => {
    await shows(first, "#play-status", "as you left it");
    const second = await first.context().newPage();
    await second.goto(first.url());
    // The first tab's clock is stopped, so that the two do not write in the same instant.
    await first.click("#tab-files");
    await cell(second, 2).press("4");
    await second.close();
    await first.bringToFront();
    await first.click("#tab-play");
    await afterTimers(first, 1100);
    await first.reload();
    await shows(first, "#play-status", "as you left it");
    assert.equal(await cell(first, 2).textContent(), "4");
  }));

test("a game that is won with two tabs open is scored once", () => {
  const game = storedGame({ cells: numbers(`53.${SOLUTION.slice(3)}`) });
  return visit({ stored: { "ninefold.game": game } }, async (first) => {
    await shows(first, "#play-status", "as you left it");
    await first.click("#tab-files");
    const second = await first.context().newPage();
    await second.goto(first.url().replace("files", "play"));
    await cell(second, 2).press("4");
    await shows(second, "#play-status", "You won");
    await first.bringToFront();
    await first.click("#tab-play");
    await shows(first, "#play-status", "You won");
    assert.equal(JSON.parse(await item(first, "ninefold.scores")).data.length, 1);
  });
});

test("a typed grid survives a reload, and so do digits typed beside a variant", () =>
  visit({ tab: "check" }, async (page) => {
    await page.click("#clear");
    await shows(page, "#check-status", "81 blanks");
    await page.keyboard.press("7");
    await page.reload();
    await shows(page, "#check-status", "80 blanks");
    assert.equal(await checkCell(page, 0).textContent(), "7");

    await page.fill("#grid-text", ".Cage~10~R1C1~R1C2\n.~R1C1_3");
    await shows(page, "#check-status", "no rule is broken");
    await checkCell(page, 1).press("6");
    await page.reload();
    await shows(page, "#violations", "10");
    assert.match(await digits(page, "#check-board"), /^36\./);
  }));

test("a text that is too long to store does not leave an older one in its place", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", SOLUTION);
    await page.fill("#grid-text", `# ${"word ".repeat(41_000)}\n${PUZZLE}`);
    await shows(page, "#notice", "too long to store");
    await page.reload();
    await shows(page, "#check-status", "81 blanks");
  }));

test("a score that one window stores is listed in the other", () =>
  visit(resumed, async (first) => {
    await shows(first, "#no-scores", "No wins");
    const second = await first.context().newPage();
    await second.goto(first.url().replace("play", "files"));
    const scores = { version: 1, data: [{ difficulty: "easy", seconds: 61, hints: 0 }] };
    await second.evaluate(
      (text) => localStorage.setItem("ninefold.scores", text),
      JSON.stringify(scores),
    );
    await shows(first, "#scores", "1:01");
  }));
