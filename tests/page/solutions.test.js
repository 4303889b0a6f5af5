import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.js";
import { afterTimers, checkCell, holdBack, places, shows, upload } from "./tools.js";

const visit = useSite();
const LINE = "#solutions-line";
/** Its two solutions differ in the four blanks. */
const TWO_WAYS = "1234\n3412\n.1.3\n.3.1";
const MINIMAL = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
const WITH_SPARE_CLUE = `81${MINIMAL.slice(2)}`;

const marks = (page) => page.locator("#check-board .marks").allTextContents();

test("an ambiguous puzzle shows its count, its candidates and where two solutions differ", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", TWO_WAYS);
    await shows(page, LINE, /^2 solutions\. Two differ in the 4 flagged cells\. Each small/);
    assert.deepEqual(await marks(page), ["24", "24", "24", "24"]);
    assert.deepEqual(await places(page, ".flagged"), [8, 10, 12, 14]);
    assert.match(await checkCell(page, 8).getAttribute("aria-label"), /marks 2 4, differs/);
  }));

test("a count that reaches its limit says so", () =>
  visit({ tab: "check" }, async (page) => {
    // A lower limit keeps this quick in a build without optimisation.
    await page.evaluate(() => {
      const usual = window.fetch;
      window.fetch = (path, request) =>
        usual(path, { ...request, body: request.body.replace(":100000}", ":1000}") });
    });
    await page.fill("#grid-text", "1".padEnd(81, "."));
    await shows(page, LINE, "At least 1,000 solutions.");
  }));

test("a proper puzzle shows its needless clues", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", WITH_SPARE_CLUE);
    await page.locator("#check-board .cell.flagged", { hasText: "1" }).first().waitFor();
    await shows(page, LINE, /^1 solution\..*flagged clue/);
    assert.match(await checkCell(page, 1).getAttribute("aria-label"), /needless/);
    await checkCell(page, 1).press("Delete");
    await shows(page, LINE, "1 solution. No clue is needless.");
    assert.deepEqual(await places(page, ".flagged"), []);
  }));

test("a variant's solutions keep its rules", () =>
  visit({ tab: "check" }, async (page) => {
    const grid = Array(4).fill(Array(4).fill({}));
    const killercage = [{ cells: ["R1C1", "R1C2"], value: "3" }];
    await page.fill("#grid-text", JSON.stringify({ size: 4, grid, killercage }));
    await shows(page, LINE, /^48 solutions\..*Each small/);
    assert.deepEqual((await marks(page)).slice(0, 4), ["12", "12", "34", "34"]);
  }));

for (const [name, edit] of Object.entries({
  text: (page) => page.fill("#grid-text", TWO_WAYS.replace(".", "2")),
  grid: (page) => checkCell(page, 8).press("2"),
})) {
  test(`an edit of the ${name} drops the answers at once`, () =>
    visit({ tab: "check" }, async (page) => {
      await page.fill("#grid-text", TWO_WAYS);
      await shows(page, LINE, "Each small digit");
      await holdBack(page, "/v1/check");
      await edit(page);
      assert.equal(await page.textContent(LINE), "");
      assert.deepEqual([await marks(page), await places(page, ".flagged")], [[], []]);
    }));
}

test("the verdict does not wait for the search, and a late answer is not shown", () =>
  visit({ tab: "check" }, async (page) => {
    await shows(page, LINE, "flagged clues");
    const release = await holdBack(page, "/v1/solve");
    await page.fill("#grid-text", TWO_WAYS);
    await shows(page, "#check-status", "4 blanks");
    await page.fill("#grid-text", "1234\n3412\n2143\n4321");
    await shows(page, "#check-status", "a complete solution");
    release();
    await afterTimers(page, 300);
    assert.equal(await page.textContent(LINE), "");
  }));

test("the Files tab finds the puzzles with a clue to spare", () =>
  visit({ tab: "files" }, async (page) => {
    await page.selectOption("#expect", "minimal");
    await upload(page, "bank.txt", `${MINIMAL}\n${WITH_SPARE_CLUE}\n`);
    await shows(page, "#counts", "redundant");
    await shows(page, "#failures", "r1c2");
    assert.equal(await page.locator("#failures > li").count(), 1);
  }));
