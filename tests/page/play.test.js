import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.js";
import { PUZZLE, cell, digits, numbers, places, resumed, shows, storedGame } from "./tools.js";

const visit = useSite();

test("a new game is played to the win, and its score survives a reload", () =>
  visit({}, async (page) => {
    await shows(page, "#game-level", "Easy");
    await page.selectOption("#difficulty", "medium");
    const dealt = page.waitForResponse("**/v1/generate");
    await page.click("#new-game");
    const { puzzle, solution } = await (await dealt).json();
    await shows(page, "#game-level", "Medium");
    await cell(page, 0).click();
    for (const [r, row] of puzzle.entries()) {
      for (const [c, clue] of row.entries()) {
        if (!clue) await page.keyboard.press(String(solution[r][c]));
        await page.keyboard.press("ArrowRight");
      }
      await page.keyboard.press("Home");
      await page.keyboard.press("ArrowDown");
    }
    await shows(page, "#play-status", /You won in .* with 0 hints/);
    await page.reload();
    await shows(page, "#play-status", "You won");
    assert.equal(await page.locator("#scores li").count(), 1);
    await page.selectOption("#difficulty", "easy");
    assert.equal(await page.locator("#scores li").count(), 0);
  }));

test("clues are fixed, repeats light up, and Check marks the empty cells", () =>
  visit(resumed, async (page) => {
    await cell(page, 0).press("1");
    assert.equal(await digits(page, "#play-board"), PUZZLE);
    await cell(page, 2).press("5");
    await shows(page, "#play-status", "5 in row 1");
    assert.equal(await page.locator(".cell.wrong").count(), 2);
    assert.equal(await page.locator(".cell.missing").count(), 0);
    await page.click("#verify");
    await shows(page, "#play-status", "50 empty cells");
    assert.equal(await page.locator(".cell.missing").count(), 50);
    await page.click("#undo");
    await shows(page, "#play-status", "No repeats");
    assert.equal(await page.locator(".cell.wrong").count(), 0);
  }));

test("a hint places a digit, names its technique and lights up its cells", () =>
  visit(resumed, async (page) => {
    const answered = page.waitForResponse("**/v1/hint");
    await page.click("#hint");
    const { step } = await (await answered).json();
    await shows(page, "#play-status", /(Naked|Hidden) single: /);
    assert.equal(await page.textContent("#game-left"), "50 to go");
    assert.deepEqual(await places(page, ".lit"), placesOf([step.cell, ...step.cells]));
    assert.equal(await page.textContent("#play .axis.rows"), "123456789");
    assert.equal(await page.textContent("#play .axis.columns"), "123456789");
  }));

function placesOf(cells) {
  const all = new Set(cells.map(([row, column]) => 9 * (row - 1) + column - 1));
  return [...all].sort((a, b) => a - b);
}

/** A puzzle in which no single can be found without an earlier step. */
const STUCK = "4.....938.32.941...953..24.37.6.9..4529..16736.47.3.9.957..83....39..4..24..3.7.9";

test("each earlier step of a hint lights up its own cells", () => {
  const game = storedGame({ clues: numbers(STUCK), cells: numbers(STUCK) });
  return visit({ stored: { "ninefold.game": game } }, async (page) => {
    const answered = page.waitForResponse("**/v1/hint");
    await page.click("#hint");
    const { because } = (await (await answered).json()).step;
    await shows(page, "#play-status", "It follows from");
    assert.equal(await page.locator("#hint-steps li").count(), because.length);
    await page.locator("#hint-steps button").first().focus();
    const { cells, eliminations } = because[0];
    const own = placesOf([...cells, ...eliminations.map((struck) => struck.cell)]);
    assert.deepEqual(await places(page, ".lit"), own);
  });
});

test("a wrong digit is pointed out, which counts as one hint", () =>
  visit(resumed, async (page) => {
    await cell(page, 2).press("1");
    for (let asked = 0; asked < 2; asked++) {
      await page.keyboard.press("c");
      await shows(page, "#play-status", "No repeats");
      await page.keyboard.press("h");
      await shows(page, "#play-status", "One of your digits is wrong: r1c3");
      assert.deepEqual(await places(page, ".wrong"), [2]);
      assert.equal(await page.textContent("#game-hints"), "1 hint");
    }
    await page.keyboard.press("4");
    assert.deepEqual(await places(page, ".wrong"), []);
  }));

test("a double click or a held key spends one hint", () =>
  visit(resumed, async (page) => {
    let asked = 0;
    page.on("request", (request) => (asked += request.url().endsWith("/v1/hint")));
    await page.click("#hint");
    await shows(page, "#game-hints", "1 hint");
    // The second click of a double click, which comes after the service has answered the first.
    await page.dispatchEvent("#hint", "click", { detail: 2 });
    for (const [key, spent] of [
      ["Enter", "2 hints"],
      ["h", "3 hints"],
    ]) {
      await page.focus("#hint");
      await page.keyboard.down(key);
      await shows(page, "#game-hints", spent);
      for (let repeats = 0; repeats < 3; repeats++) await page.keyboard.down(key);
      await page.keyboard.up(key);
    }
    await page.click("#verify");
    await shows(page, "#play-status", "48 empty cells");
    assert.equal(asked, 3);
  }));

test("the keyboard works from the start and after any button", () =>
  visit(resumed, async (page) => {
    await shows(page, "#play-status", "as you left it");
    await page.keyboard.press("4");
    assert.equal(await cell(page, 2).textContent(), "4");
    for (const button of ["#undo", "#verify", "#tab-play"]) {
      await page.click(button);
      await page.keyboard.press("ArrowRight");
      await page.keyboard.press("6");
      assert.equal(await cell(page, 3).textContent(), "6", button);
      await page.keyboard.press("0");
      await page.keyboard.press("ArrowLeft");
    }
  }));

test("Redo makes a move again, after a reload too, until there is a new move", () =>
  visit(resumed, async (page) => {
    await cell(page, 2).press("4");
    await cell(page, 3).press("6");
    await page.keyboard.press("u");
    await page.keyboard.press("Control+z");
    await page.reload();
    await page.click("#redo");
    assert.match(await digits(page, "#play-board"), /^534\.7/);
    await page.keyboard.press("r");
    assert.match(await digits(page, "#play-board"), /^53467/);
    await page.keyboard.press("u");
    await cell(page, 5).press("8");
    assert(await page.isDisabled("#redo"));
  }));
