import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.js";
import {
  CLASHING,
  HEXADECIMAL,
  PUZZLE,
  SIXTEEN,
  SOLUTION,
  checkCell,
  digits,
  places,
  shows,
} from "./tools.js";

const visit = useSite();

test("the Check tab shows 27 verdicts, lights up a unit, and solves", () =>
  visit({}, async (page) => {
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
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1");
    await shows(page, "#check-status", "a complete solution");
    assert.equal(await page.locator(".unit").count(), 12);
    await page.fill("#grid-text", PUZZLE.slice(1));
    await shows(page, "#check-status", "80 cells");
    assert(await page.isDisabled("#solve"));
  }));

test("Solve solves the puzzle of a pair, and typing keeps the pair's text", () =>
  visit({ tab: "check" }, async (page) => {
    // With 1 and 2 swapped the claim has no repeat, but it changes clues.
    const claim = SOLUTION.replace(/[12]/g, (digit) => 3 - digit);
    await page.fill("#grid-text", `${PUZZLE},${claim}`);
    await shows(page, "#check-status", /changes 5 clues: r2c4 was 1, and is 2; /);
    await page.click("#solve");
    await shows(page, "#check-status", "the only solution");
    assert.equal(await digits(page, "#check-board"), SOLUTION);

    const text = `${PUZZLE},4${SOLUTION.slice(1)}`;
    await page.fill("#grid-text", text);
    await shows(page, "#check-status", "The solution is wrong. Repeated: 4");
    await checkCell(page, 0).press("5");
    await shows(page, "#check-status", "a complete solution");
    assert.equal(await page.inputValue("#grid-text"), text);
  }));

test("a grid in 0 to F keeps its symbols on the board, the pad, messages and the solution", () =>
  visit({ tab: "check" }, async (page) => {
    const solved = HEXADECIMAL.replaceAll("\n", "");
    await page.fill("#grid-text", `..${HEXADECIMAL.slice(2)}`);
    await shows(page, "#check-status", "2 blanks");
    assert.equal(await digits(page, "#check-board"), `..${solved.slice(2)}`);
    assert.equal(await page.textContent("#check-pad"), "0123456789ABCDEF⌫");
    await checkCell(page, 0).press("f");
    await shows(page, "#check-status", "F in row 1");
    await page.keyboard.press("0");
    await shows(page, "#check-status", "1 blank");
    assert.match(await page.inputValue("#grid-text"), /^0 \. 2 3 .* E F\n/);
    await page.click("#solve");
    await shows(page, "#check-status", "the only solution");
    assert.equal(await digits(page, "#check-board"), solved);
  }));

test("every digit of a 16×16 grid can be typed, and the pad fits the size", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", SIXTEEN.map((row) => row.join(" ")).join("\n"));
    await shows(page, "#check-status", "a complete solution");
    await checkCell(page, 0).click();
    for (let digit = 1; digit <= 16; digit++) {
      // The erasing key keeps two digits from being joined into one number.
      await page.keyboard.type(`.${digit.toString(17)}`);
      assert.equal(await checkCell(page, 0).textContent(), String(digit));
    }
    await page.locator("#check-pad button", { hasText: "14" }).click();
    await shows(page, "#check-status", "14 in row 1");
    await page.fill("#grid-text", "1234\n3412\n2143\n432.");
    await shows(page, "#check-status", "1 blank");
    assert.equal(await page.textContent("#check-pad"), "1234⌫");
  }));

test("the box shape, the columns and the offset can be chosen", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", `a,b,c\n${PUZZLE},${CLASHING},${PUZZLE}`);
    await shows(page, "#check .outcome", "“Puzzle column”");
    assert.doesNotMatch(await page.textContent("#check .outcome"), /`|--|-:|the text:/);
    const choose = (label, value) => page.locator("#check").getByLabel(label).fill(value);
    await choose("Puzzle column", "b");
    await shows(page, "#check-status", "5 in row 1");

    await page.click("#clear");
    await page.fill("#grid-text", "123456\n345612\n561234\n214365\n436521\n652143");
    await shows(page, "#check-status", "in box");
    await choose("Box shape", "wide");
    await shows(page, "#check-status", "“Box shape”: ");
    await choose("Box shape", "3x2");
    await shows(page, "#check-status", "a complete solution");

    await page.click("#clear");
    await page.fill("#grid-text", "[[0,1,2,3],[2,3,0,1],[1,0,3,2],[3,2,1,-1]]");
    await shows(page, "#check-status", "add “Offset” -1");
    await choose("Offset", "-1");
    await shows(page, "#check-status", "no repeats, 1 blank");
    await choose("Offset", "one");
    await shows(page, "#check-status", "“Offset” must be a whole number");
  }));

test("four rows of nine are told that rows are missing", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", PUZZLE.match(/.{9}/g).slice(0, 4).join("\n"));
    await page.locator("#check-status[data-tone=bad]").waitFor();
    assert.match(await page.textContent("#check-status"), /^4 rows, expected 9/);
    await page.fill(
      "#grid-text",
      "a = [[1,0,0,4],[0,4,0,0],[2,0,4,0],[0,3,0,1]]\nb = [[1,0,0,4],\n[0,4",
    );
    await shows(page, "#check-status", /^line \d: /);
  }));

test("Solve on a conflict keeps the reason", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", CLASHING);
    await shows(page, "#check-status", "5 in row 1");
    await page.click("#solve");
    await shows(page, "#check-status", "Not solved. Repeated: 5 in row 1");
    assert.deepEqual(await places(page, ".wrong"), [0, 2]);
  }));

test("a solution can be copied", () =>
  visit({ tab: "check" }, async (page) => {
    await page.click("#solve");
    await shows(page, "#check-status", "the only solution");
    await page.click("#copy");
    await shows(page, "#copy", "Copied");
    await page.click("#clear");
    await page.press("#grid-text", "ControlOrMeta+v");
    await shows(page, "#check-status", "a complete solution");
    assert.equal((await page.inputValue("#grid-text")).replace(/\s/g, ""), SOLUTION);
  }));

test("the timeline has a lane for each worker, and is left out where there are none", () =>
  visit({ tab: "check" }, async (page) => {
    await shows(page, "#timeline-caption", "27 threads");
    assert.equal(await page.locator("#timeline .span").count(), 27);
    await page.fill("#grid-text", "1234\n3412\n2143\n432.");
    await shows(page, "#check-status", "no repeats, 1 blank");
    assert(await page.isHidden("#timing"));
    assert.equal(await page.textContent("#rating"), "");
    await page.fill("#grid-text", ".Shape~4x4\n.Cage~3~R1C1~R1C2");
    await page.locator("#timeline li", { hasText: "Row 9" }).waitFor({ state: "detached" });
    await shows(page, "#timeline", "Row 4");
  }));

test("typing keeps a text that holds more than its grid", () =>
  visit({ tab: "check" }, async (page) => {
    for (const text of [
      `id,puzzle,source\n17,${PUZZLE},my book`,
      `{"id":7,"puzzle":"${PUZZLE}"}`,
      `# Monday\n${PUZZLE}`,
    ]) {
      await page.fill("#grid-text", text);
      await shows(page, "#check-status", "51 blanks");
      await checkCell(page, 2).press("4");
      await shows(page, "#check-status", "50 blanks");
      assert.equal(await page.inputValue("#grid-text"), text);
    }
  }));

test("Undo brings back a typed grid, and digits typed beside a text", () =>
  visit({ tab: "check" }, async (page) => {
    await shows(page, "#check-status", "51 blanks");
    assert(await page.isDisabled("#check-undo"));
    await checkCell(page, 2).press("4");
    await page.click("#clear");
    await shows(page, "#check-status", "81 blanks");
    await page.click("#check-undo");
    await shows(page, "#check-status", "50 blanks");

    await page.fill("#grid-text", `# Monday\n${PUZZLE}`);
    await shows(page, "#check-status", "51 blanks");
    await checkCell(page, 2).press("4");
    await checkCell(page, 3).press("6");
    await page.click("#example");
    await shows(page, "#check-status", "51 blanks");
    for (const blanks of ["49 blanks", "50 blanks"]) {
      await page.keyboard.press("Control+z");
      await shows(page, "#check-status", blanks);
    }
  }));

test("an empty grid takes the chosen symbols, and an error names the settings in use", () =>
  visit({ tab: "check" }, async (page) => {
    await page.click("#clear");
    await page.click("#check-settings summary");
    await page.locator("#check").getByLabel("Symbols").fill("0123456789ABCDEF");
    await shows(page, "#check-status", "256 blanks");
    await checkCell(page, 0).press("f");
    await checkCell(page, 1).press("0");
    await page.reload();
    await shows(page, "#check-status", "254 blanks");
    assert.match(await digits(page, "#check-board"), /^F0\./);
    await page.fill("#grid-text", PUZZLE);
    await shows(page, "#check-status[data-tone=bad]", "“Symbols”");
  }));

test("a failure gets the cell to change, or the clues to blame", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", `4${SOLUTION.slice(1)}`);
    await shows(page, "#check-status", "r1c1 should be 5, not 4");
    assert.deepEqual(await page.locator(".cell.lit").allTextContents(), ["4"]);
    await page.fill("#grid-text", "12..\n...3\n...4\n....");
    await shows(page, "#check-status", "The cause is at r1c1, r1c2, r2c4.");
  }));

test("a pair whose solution has blanks is incomplete", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", `${PUZZLE},53..${SOLUTION.slice(4)}`);
    await shows(page, "#check-status[data-tone=bad]", "Incomplete: the solution has 2 blanks");
    assert.deepEqual(await places(page, ".missing"), [2, 3]);
  }));

test("Undo takes Solve back, and Redo and a reload show the solution again", () =>
  visit({ tab: "check" }, async (page) => {
    const puzzle = `..${SOLUTION.slice(2)}`;
    await page.fill("#grid-text", puzzle);
    await shows(page, "#check-status", "2 blanks");
    await page.click("#solve");
    await shows(page, "#check-status", "the only solution");
    await page.click("#check-undo");
    await shows(page, "#check-status", "2 blanks");
    assert.equal(await digits(page, "#check-board"), puzzle);
    for (const again of [() => page.click("#check-redo"), () => page.reload()]) {
      await again();
      await shows(page, "#check-status", "the only solution");
      assert.equal(await digits(page, "#check-board"), SOLUTION);
    }
    assert(await page.isDisabled("#check-redo"));
  }));

test("tall boxes, letters and a side without boxes get advice", () =>
  visit({ tab: "check" }, async (page) => {
    for (const [text, advice] of [
      ["123456\n345612\n561234\n214365\n436521\n652143", "set “Box shape” 3x2"],
      ["ABCD\nCDAB\nBADC\nDCBA", "“Symbols” ABCD"],
      ["12345\n23451\n34512\n45123\n51234", "no boxes fit"],
      ["ABCDCDABBADCDCBA", "“Symbols” ABCD"],
      ["1 2 . 4 5\n2 3 4 5 1\n3 4 5 1 2\n4 5 1 2 3\n5 1 2 3 4", "no boxes fit"],
    ]) {
      await page.fill("#grid-text", text);
      await shows(page, "#check-status[data-tone=bad]", advice);
    }
    assert(await page.locator("#check").getByLabel("Box shape").isVisible());
  }));

test("that a puzzle has no solution is the headline, also after typing beside it", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", "# Monday\n12..\n...3\n...4\n....");
    await shows(page, "#check-status[data-tone=bad]", /^No solution exists/);
    await checkCell(page, 12).press("3");
    await page.getByRole("button", { name: "Row 4: no repeat, 3 blanks" }).waitFor();
    await shows(page, "#check-status[data-tone=bad]", /^No solution exists/);
  }));

test("a paste replaces the example", () =>
  visit({ tab: "check" }, async (page) => {
    await page.click("#solve");
    await shows(page, "#check-status", "the only solution");
    await page.click("#copy");
    await shows(page, "#copy", "Copied");
    await page.click("#grid-text");
    await page.keyboard.press("ControlOrMeta+v");
    await shows(page, "#check-status", "a complete solution");
  }));

test("the timeline, the rating and a grid that is not drawn are explained", () =>
  visit({ tab: "check" }, async (page) => {
    await shows(page, "#timeline .time-axis", "0 µs");
    await shows(page, "#timeline-caption", "Each bar runs from");
    await shows(page, "#rating", "singles alone fill it");
    await page.fill("#grid-text", JSON.stringify(Array(36).fill(Array(36).fill(0))));
    await shows(page, "#too-large", "36×36");
    await page.click("#example");
    await page.locator("#too-large:empty").waitFor({ state: "attached" });
  }));
