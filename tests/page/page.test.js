import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PAGE_FOLDER, start } from "./harness.js";

const PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const SOLUTION =
  "534678912672195348198342567859761423426853791713924856961537284287419635345286179";
const CLASHING = `535${PUZZLE.slice(3)}`;

let site;
before(async () => (site = await start()));
after(() => site?.stop());

const shows = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();
const cell = (page, index) => page.locator("#play-board .cell").nth(index);
const item = (page, key) => page.evaluate((key) => localStorage.getItem(key), key);
const digits = (page, board) =>
  page
    .locator(`${board} .cell`)
    .evaluateAll((cells) => cells.map((cell) => cell.textContent || ".").join(""));
const upload = (page, name, content) =>
  page.setInputFiles("#file", { name, mimeType: "text/plain", buffer: Buffer.from(content) });

/** A stored game of PUZZLE, in version 1 of the format. */
function storedGame(changes = {}) {
  const clues = [...PUZZLE].map((symbol) => Number(symbol) || 0);
  const data = {
    difficulty: "easy",
    clues,
    cells: clues,
    marks: clues.map(() => 0),
    history: [],
    seconds: 600,
    hints: 0,
    won: false,
    ...changes,
  };
  return JSON.stringify({ version: 1, data });
}
const resumed = { stored: { "ninefold.game": storedGame() } };

test("every file of the page is embedded", async () => {
  const list = await readFile(join(PAGE_FOLDER, "files.rs"), "utf8");
  const named = [...list.matchAll(/"(.+?)"/g)].map((match) => match[1]);
  assert.deepEqual([...named, "files.rs"].sort(), (await readdir(PAGE_FOLDER)).sort());
});

test("a new game is played to the win, and its score survives a reload", () =>
  site.visit({}, async (page) => {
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
  site.visit(resumed, async (page) => {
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

test("a hint names its technique, or says that a digit is wrong", () =>
  site.visit(resumed, async (page) => {
    await page.click("#hint");
    await shows(page, "#play-status", /(Naked|Hidden) single: /);
    await shows(page, "#game-left", "50 to go");
    await cell(page, 2).press("1");
    await shows(page, "#play-status", "No repeats");
    await page.keyboard.press("h");
    await shows(page, "#play-status", "One of your digits is wrong");
  }));

test("digits, pencil marks, the time and undo survive a reload", () =>
  site.visit(resumed, async (page) => {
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
    site.visit({ stored: { [key]: text, [`${key}.aside.1`]: "earlier" } }, async (page) => {
      await shows(page, "#notice", fault);
      await shows(page, "#game-level", "Easy");
      assert.equal(await item(page, `${key}.aside.1`), "earlier");
      assert.equal(await item(page, `${key}.aside.2`), text);
    }));
}

test("an overloaded service is asked again", () =>
  site.visit(resumed, async (page) => {
    const busy = { status: 503, headers: { "retry-after": "1" }, json: { title: "Busy" } };
    await page.route("**/v1/hint", (route) => route.fulfill(busy), { times: 1 });
    await page.click("#hint");
    await shows(page, "#game-left", "50 to go");
  }));

test("the Check tab shows 27 verdicts, lights up a unit, and solves", () =>
  site.visit({}, async (page) => {
    await page.press("#tab-play", "ArrowRight");
    await page.fill("#grid-text", CLASHING);
    await shows(page, "#check-status", "5 in row 1");
    assert.equal(await page.locator(".unit").count(), 27);
    assert.equal(await page.locator(".unit[data-tone=bad]").count(), 2);
    await page.getByRole("button", { name: "Box 2:" }).hover();
    assert.equal((await page.locator(".cell.lit").allTextContents()).join(), ",7,,1,9,5,,,");
    await page.locator("#check-board .cell").nth(2).press("Delete");
    await shows(page, "#check-status", "51 blanks");
    await page.click("#solve");
    await shows(page, "#check-status", "the only solution");
    assert.equal(await digits(page, "#check-board"), SOLUTION);
  }));

test("the Check tab takes other sizes, and explains a malformed grid", () =>
  site.visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1");
    await shows(page, "#check-status", "a complete solution");
    assert.equal(await page.locator(".unit").count(), 12);
    await page.fill("#grid-text", PUZZLE.slice(1));
    await shows(page, "#check-status", "80 cells");
    assert(await page.isDisabled("#solve"));
  }));

/** A 4×4 puzzle in f-puzzles JSON. `cells` maps a place in reading order to that cell's fields. */
function smallVariant(rules, cells = {}) {
  const grid = [0, 1, 2, 3].map((r) => [0, 1, 2, 3].map((c) => cells[4 * r + c] ?? {}));
  return JSON.stringify({ size: 4, grid, ...rules });
}
const given = (value) => ({ value, given: true });
const checkCell = (page, index) => page.locator("#check-board .cell").nth(index);
const places = (page, look) =>
  page
    .locator("#check-board .cell")
    .evaluateAll(
      (cells, look) => cells.flatMap((cell, at) => (cell.matches(look) ? [at] : [])),
      look,
    );

test("a variant is drawn and listed, and a classic grid clears both", () =>
  site.visit({ tab: "check", viewport: { width: 320, height: 640 } }, async (page) => {
    const rules = {
      "diagonal+": true,
      antiknight: true,
      killercage: [{ cells: ["R1C1", "R1C2"], value: "3" }],
      thermometer: [{ lines: [["R2C1", "R2C2"]] }],
      arrow: [{ cells: ["R3C1"], lines: [["R3C1", "R3C2", "R3C3"]] }],
      xv: [{ cells: ["R4C1", "R4C2"], value: "V" }],
      sandwichsum: [{ cell: "R0C2", value: "5" }],
    };
    await page.fill("#grid-text", smallVariant(rules));
    await shows(page, "#legend", "Anti-knight");
    assert.equal(await page.locator("#legend li").count(), 7);
    const drawn = await page
      .locator(".under g")
      .evaluateAll((all) => all.map((g) => g.dataset.rule));
    assert.deepEqual(drawn.sort(), ["arrow", "diagonal", "killer", "thermometer"]);
    assert.deepEqual((await page.locator(".over text").allTextContents()).sort(), ["3", "5", "V"]);
    const clue = await page.locator(".over .outside").boundingBox();
    assert(clue.y + clue.height < (await page.locator("#check-board").boundingBox()).y);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    await page.getByRole("button", { name: "Thermometer:" }).hover();
    assert.deepEqual(await places(page, ".lit"), [4, 5]);

    await page.click("#example");
    await shows(page, "#check-status", "51 blanks");
    assert.equal(await page.locator(".sheet svg *").count(), 0);
    assert(await page.isHidden("#rules"));
  }));

test("typing keeps a variant's rules, and a broken one lights up with its sentence", () =>
  site.visit({ tab: "check" }, async (page) => {
    const text = ".Cage~10~R1C1~R1C2\n.~R1C1_3";
    await page.fill("#grid-text", text);
    await shows(page, "#check-status", "no rule is broken, 80 blanks");
    await checkCell(page, 0).press("4");
    await checkCell(page, 1).press("6");
    await shows(page, "#violations", "10");
    assert.match(await digits(page, "#check-board"), /^36\./);
    assert.deepEqual(await places(page, ".wrong"), [0, 1]);
    await page.hover("#violations button");
    assert.deepEqual(await places(page, ".lit"), [0, 1]);
    await checkCell(page, 1).press("7");
    await shows(page, "#check-status", "no rule is broken, 79 blanks");
    assert.equal(await page.locator("#violations li").count(), 0);
    assert.equal(await page.inputValue("#grid-text"), text);
  }));

test("Solve keeps a variant's rules", () =>
  site.visit({ tab: "check" }, async (page) => {
    const thermometer = [{ lines: [["R1C4", "R1C3", "R1C2", "R1C1"]] }];
    await page.fill(
      "#grid-text",
      smallVariant({ thermometer }, { 4: given(2), 6: given(4), 8: given(3), 11: given(2) }),
    );
    await shows(page, "#legend", "Thermometer");
    await page.click("#solve");
    await shows(page, "#check-status", "the only solution");
    assert.equal(await digits(page, "#check-board"), "4321214334121234");
    assert.equal(await page.locator(".under [data-rule=thermometer]").count(), 1);
  }));

test("regions replace the boxes", () =>
  site.visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", smallVariant({}, { 2: { region: 0 }, 5: { region: 1 } }));
    await shows(page, "#legend", "Regions");
    await page.getByRole("button", { name: "Box 1:" }).hover();
    assert.deepEqual(await places(page, ".lit"), [0, 1, 2, 4]);
    assert.deepEqual(await places(page, ".box-left"), [3, 5, 10, 14]);
  }));

test("two keys make one number on a prime side without boxes", () =>
  site.visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", ".Shape~11x11\n.NoBoxes");
    await shows(page, "#legend", "no boxes");
    assert.deepEqual(await places(page, ".box-top, .box-left"), []);
    await checkCell(page, 0).pressSequentially("10");
    await shows(page, "#check-board .cell", "10");
    await shows(page, "#check-status", "120 blanks");
  }));

test("the Files tab draws failures, keeps markup as text, and offers the report", () =>
  site.visit({ tab: "files" }, async (page) => {
    const name = "<img src=x><b>grids.txt";
    await upload(page, name, [PUZZLE, CLASHING, PUZZLE.slice(1), SOLUTION].join("\n"));
    await shows(page, "#files-status", "2 of 4 records failed");
    assert.equal(await page.textContent("#file-name"), name);
    assert.equal(await page.locator("#files img, #files b").count(), 0);
    assert.equal(await digits(page, "#failures"), CLASHING);
    assert.equal(await page.locator("#failures .wrong").count(), 2);

    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    const lines = (await readFile(await download.path(), "utf8")).trim().split("\n");
    const kinds = lines.map((line) => JSON.parse(line)).map(({ status, type }) => status ?? type);
    assert.deepEqual(kinds, ["conflict", "malformed", "summary"]);

    await page.selectOption("#expect", "solved");
    await shows(page, "#files-status", "3 of 4 records failed");
  }));

test("the Files tab draws only the first failures, and reports a cut-off file", () =>
  site.visit({ tab: "files" }, async (page) => {
    const packed = gzipSync(`${CLASHING}\n`.repeat(20_000));
    await upload(page, "many.gz", packed);
    await shows(page, "#files-status", "20,000 of 20,000 records failed");
    assert.equal(await page.locator("#failures li").count(), 48);
    await upload(page, "cut.gz", packed.subarray(0, -100));
    await shows(page, "#file-name", "cut.gz");
    await page.locator("#files-status[data-tone=bad]").waitFor();
    assert(await page.isHidden("#download"));
  }));

test("a dropped file is checked", () =>
  site.visit({ tab: "files" }, async (page) => {
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "one.txt"));
      return transfer;
    }, SOLUTION);
    await page.dispatchEvent("#drop", "drop", { dataTransfer });
    await shows(page, "#files-status", "Every record passed");
  }));

test("no tab scrolls sideways on a small phone", () =>
  site.visit({ ...resumed, viewport: { width: 320, height: 640 } }, async (page) => {
    for (const tab of ["play", "check", "files"]) {
      await page.click(`#tab-${tab}`);
      if (tab === "check") await shows(page, "#check-status", "Valid");
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, tab);
    }
  }));
