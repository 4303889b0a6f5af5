import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.js";
import {
  PUZZLE,
  SOLUTION,
  afterTimers,
  cell,
  digits,
  numbers,
  places,
  resumed,
  shows,
  storedGame,
} from "./tools.js";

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
    assert.equal(await page.locator("#hint-steps li").count(), because.length + 1);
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
      assert.deepEqual(await places(page, ".mistaken"), [2]);
      assert.equal(await page.textContent("#game-hints"), "1 hint");
    }
    await page.keyboard.press("4");
    assert.deepEqual(await places(page, ".mistaken"), []);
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

test("a wrong digit stays marked through a reload and Undo, and is charged once", () =>
  visit(resumed, async (page) => {
    await cell(page, 2).press("1");
    await page.keyboard.press("h");
    await shows(page, "#play-status", "counts as a hint");
    await page.reload();
    await cell(page, 2).press("0");
    await page.click("#undo");
    assert.deepEqual(await places(page, ".mistaken"), [2]);
    await page.keyboard.press("h");
    await shows(page, "#play-status", "costs no hint");
    assert.equal(await page.textContent("#game-hints"), "1 hint");
  }));

test("a wrong digit and a repeat have different marks", () =>
  visit(resumed, async (page) => {
    await cell(page, 2).press("1");
    await cell(page, 3).press("5");
    await shows(page, "#play-status", "5 in row 1");
    await page.keyboard.press("h");
    await shows(page, "#play-status", "2 of your digits are wrong");
    assert.deepEqual(await places(page, ".mistaken"), [2, 3]);
    assert.deepEqual(await places(page, ".wrong"), [0, 3, 14]);
  }));

test("a long hint leads with its conclusion, shows every step, and outlasts pencil marks", () => {
  const game = storedGame({ clues: numbers(STUCK), cells: numbers(STUCK) });
  return visit({ stored: { "ninefold.game": game } }, async (page) => {
    await page.click("#hint");
    await shows(page, "#play-status", /^r\dc\d is \d\./);
    assert.match(await page.locator("#hint-steps li").last().textContent(), /^\w+ single: /);
    const steps = await page.textContent("#hint-steps");
    assert(await page.locator("#hint-card").evaluate((it) => it.scrollHeight <= it.clientHeight));
    const judged = page.waitForResponse("**/v1/check");
    await page.click("#pencil");
    await page.locator("#play-board .cell:empty").first().press("1");
    await judged;
    await afterTimers(page, 50);
    assert.equal(await page.textContent("#hint-steps"), steps);
  });
});

test("Play again on a phone starts an easy game with many clues, in view", () => {
  const stored = { "ninefold.game": storedGame({ cells: numbers(`53.${SOLUTION.slice(3)}`) }) };
  return visit({ stored, viewport: { width: 360, height: 640 } }, async (page) => {
    await cell(page, 2).press("4");
    await page.locator("#play-again").waitFor();
    await page.evaluate(() => scrollTo(0, 200));
    await page.click("#play-again");
    await shows(page, "#play-status", "Fill every row");
    assert((await page.locator("#play-board").boundingBox()).y >= 0);
    assert((await places(page, ":not(:empty)")).length >= 38);
  });
});

test("candidates are filled in, cleared by a digit, and come back with Undo", () =>
  visit(resumed, async (page) => {
    await page.click("#fill-marks");
    assert.equal(await cell(page, 2).textContent(), "124");
    assert.equal(await cell(page, 3).textContent(), "26");
    await cell(page, 2).press("2");
    assert.equal(await cell(page, 3).textContent(), "6");
    await page.reload();
    await page.click("#undo");
    assert.equal(await cell(page, 3).textContent(), "26");
    await page.click("#undo");
    assert.equal(await page.locator("#play-board .marks").count(), 0);
  }));

test("used-up digits are dimmed, Pause hides the game and stops its clock, and Restart can be undone", () => {
  const nearly = `53..${SOLUTION.slice(4)}`;
  return visit(
    { stored: { "ninefold.game": storedGame({ cells: numbers(nearly) }) } },
    async (page) => {
      await shows(page, "#play-status", "as you left it");
      assert.equal(
        (await page.locator("#play-pad .used-up").allTextContents()).join(""),
        "1235789",
      );
      await page.click("#pause");
      const time = await page.textContent("#timer");
      await page.reload();
      await page.keyboard.press("4");
      await afterTimers(page, 1100);
      assert.equal(await page.textContent("#timer"), time);
      assert.equal(await digits(page, "#play-board"), ".".repeat(81));
      await page.click("#pause");
      await page.click("#restart");
      assert.equal(await digits(page, "#play-board"), PUZZLE);
      await page.click("#undo");
      assert.equal(await digits(page, "#play-board"), nearly);
    },
  );
});
