import assert from "node:assert/strict";
import { mkdtemp, rm, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { useSite } from "./harness.js";
import { CLASHING, HEXADECIMAL, PUZZLE, SOLUTION, digits, shows, upload, zip } from "./tools.js";

const visit = useSite();

test("the Files tab draws failures, and keeps markup as text", () =>
  visit({ tab: "files" }, async (page) => {
    const name = "<img src=x><b>grids.txt";
    await upload(page, name, [PUZZLE, CLASHING, PUZZLE.slice(1), SOLUTION].join("\n"));
    await shows(page, "#files-status", "2 of 4 records failed");
    assert.equal(await page.textContent("#file-name"), name);
    assert.equal(await page.locator("#files img, #files b").count(), 0);
    assert.equal(await digits(page, "#failures"), CLASHING);
    assert.equal(await page.locator("#failures .wrong").count(), 2);

    await page.selectOption("#expect", "solved");
    await shows(page, "#files-status", "3 of 4 records failed");
  }));

test("the Files tab draws only the first failures, and reports a cut-off file", () =>
  visit({ tab: "files" }, async (page) => {
    const packed = gzipSync(`${CLASHING}\n`.repeat(20_000));
    await upload(page, "many.gz", packed);
    await shows(page, "#files-status", "20,000 of 20,000 records failed");
    assert.equal(await page.locator("#failures li .board").count(), 48);
    await upload(page, "cut.gz", packed.subarray(0, -100));
    await shows(page, "#file-name", "cut.gz");
    await shows(page, "#files-status[data-tone=bad]", "cut off");
    assert(await page.isHidden("#download-failed"));
  }));

test("skipped lines and members are not called a pass", () =>
  visit({ tab: "files" }, async (page) => {
    await upload(page, "words.txt", `some words\n${PUZZLE}\nmore words\n${SOLUTION}\n`);
    await shows(page, "#files-status[data-tone=warn]", "2 records read. 2 lines skipped.");
    await upload(page, "set.zip", zip({ "a.txt": PUZZLE, "b.txt": "no grid here" }));
    await shows(page, "#files-status[data-tone=bad]", "1 of 2 files could not be read");
    await page.locator("#files").getByLabel("Ignore what is unread").check();
    await shows(page, "#file-notes", "set.zip/b.txt");
    assert.equal(await page.getAttribute("#files-status", "data-tone"), "warn");
    assert.doesNotMatch(await page.textContent("#files-status"), /Every/);
  }));

test("each card names its file, and keeps that file's symbols", () =>
  visit({ tab: "files" }, async (page) => {
    await upload(page, "set.zip", zip({ "a.txt": PUZZLE, "b.txt": CLASHING }));
    await shows(page, "#failures li", "set.zip/b.txt, line 1");
    await upload(page, "hex.txt", `F${HEXADECIMAL.slice(1)}`);
    await shows(page, "#failures li", "F in row 1");
    assert.match(await digits(page, "#failures"), /^F123456789ABCDEF/);
  }));

test("the columns used are shown, and others can be chosen", () =>
  visit({ tab: "files" }, async (page) => {
    await upload(page, "t.csv", `puzzle,solution,c\n${PUZZLE},${SOLUTION},4${SOLUTION.slice(1)}\n`);
    await shows(page, "#files-status[data-tone=bad]", "“Solution column”");
    await page.locator("#files").getByLabel("Ignore what is unread").check();
    await shows(
      page,
      "#file-facts",
      "puzzles from column “puzzle”, solutions from column “solution”",
    );
    await shows(page, "#file-notes", "column 'c'");
    assert.doesNotMatch(await page.textContent("#run"), /`|--|-:/);
    const column = page.locator("#files").getByLabel("Solution column");
    await column.pressSequentially("c");
    await column.press("Enter");
    await shows(page, "#files-status", "1 of 1 record failed");
  }));

test("the service and the page report a file named like a setting under that name", () =>
  visit({ tab: "files" }, async (page) => {
    const name = "my`size`.csv";
    const reply = page.waitForResponse("**/v1/batch/check?*");
    await upload(page, name, "");
    const { detail, detail_parts } = await (await reply).json();
    assert.deepEqual([detail, detail_parts], [`${name}: there is no record in it`, undefined]);
    await shows(page, "#files-status[data-tone=bad]", `${name}: there is no record`);
    assert.equal(await page.getAttribute("#files-settings", "open"), null);
    await upload(page, name, `puzzle,solution,c\n${PUZZLE},${SOLUTION},4${SOLUTION.slice(1)}\n`);
    await shows(page, "#files-status", `${name}:2: `);
  }));

test("a note names the page's controls, and drops advice that needs others", () =>
  visit({ tab: "files" }, async (page) => {
    const parts = [
      { text: "`size` is wrong" },
      { advice: [{ setting: ["recursive", null] }, { text: " reads more" }] },
      { advice: [{ text: "try " }, { setting: ["format", "csv"] }] },
    ];
    const summary = { type: "summary", records: 1, valid: 1, notes: ["…"], note_parts: [parts] };
    const body = `${JSON.stringify(summary)}\n`;
    await page.route("**/v1/batch/check?*", (route) => route.fulfill({ body }));
    await upload(page, "a.txt", PUZZLE);
    await shows(page, "#file-notes", /^`size` is wrong; try “Format” csv$/);
    assert.equal(await page.getAttribute("#files-settings", "open"), "");
  }));

test("a refused setting is named by its control", () =>
  visit({ tab: "files" }, async (page) => {
    await page.click("#files-settings summary");
    await page.locator("#files").getByLabel("Size").fill("huge");
    await upload(page, "a.txt", PUZZLE);
    await shows(page, "#files-status", /^“Size”: 'huge' is not a side, or mixed$/);
  }));

test("the findings before a late fault are marked as partial", () =>
  visit({ tab: "files" }, async (page) => {
    const lines = [
      { type: "record", file: "a.gz", record: 1, status: "malformed", message: "3 cells" },
      { type: "error", message: "a.gz: the file is cut off" },
    ];
    const body = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
    await page.route("**/v1/batch/check?*", (route) => route.fulfill({ body }));
    await upload(page, "a.gz", "123");
    await shows(page, "#files-status", "cut off");
    await shows(page, "#partial", "Partial results");
    assert.equal(await page.locator("#failures li").count(), 1);
  }));

for (const [when, firstOffset, firstStatus] of [
  ["it was checked", "", "Every record passed"],
  ["a setting was refused", "x", "must be a whole number"],
]) {
  test(`a file that changes on disk after ${when} must be chosen again`, async (t) => {
    const folder = await mkdtemp(join(tmpdir(), "ninefold-"));
    t.after(() => rm(folder, { recursive: true }));
    const path = join(folder, "grids.txt");
    await writeFile(path, PUZZLE);
    await visit({ tab: "files" }, async (page) => {
      const offset = page.locator("#files-settings [name=offset]");
      await page.click("#files-settings summary");
      await offset.pressSequentially(firstOffset);
      await offset.press("Enter");
      await page.setInputFiles("#file", path);
      await shows(page, "#files-status", firstStatus);
      await writeFile(path, `${PUZZLE}\n${CLASHING}\n`);
      await utimes(path, 0, 1);
      await offset.press("Backspace");
      await offset.pressSequentially("0");
      await offset.press("Enter");
      await shows(page, "#files-status", "changed or moved");
      assert(await page.isHidden("#downloads"));
    });
  });
}

test("an audit tells exact copies from symmetric ones", () =>
  visit({ tab: "files" }, async (page) => {
    const renamed = PUZZLE.replace(/[12]/g, (digit) => 3 - digit);
    await page.selectOption("#job", "audit");
    await upload(page, "bank.txt", [PUZZLE, PUZZLE, renamed, CLASHING].join("\n"));
    await shows(page, "#files-status", "3 of 4 records not clean");
    const badges = await page.locator("#failures .badge").allTextContents();
    assert.deepEqual(badges, ["duplicate", "equivalent", "conflict"]);
    await shows(page, "#failures", "An exact copy of record 1.");
    await shows(page, "#counts", "Symmetric copies1");
    await shows(page, "#file-facts", "Clues: 30");
    await page.check("#grade");
    await shows(page, "#file-facts", "Difficulty: 3 easy");
  }));

test("partial results keep the file's symbols", () =>
  visit({ tab: "files" }, async (page) => {
    const line = `1${HEXADECIMAL.replaceAll("\n", "").slice(1, -1)}0\n`;
    await upload(page, "cut.gz", gzipSync(line.repeat(20_000)).subarray(0, -200));
    await shows(page, "#partial", "Partial results");
    assert.match(await page.locator("#failures li").first().textContent(), /Repeated: 1 in row 1/);
  }));

test("a finding shows its id, and the digit to change", () =>
  visit({ tab: "files" }, async (page) => {
    await upload(page, "t.csv", `id,grid\n<b>7,${SOLUTION.slice(0, -1)}1\n`);
    await shows(page, "#failures li", "r9c9 should be 9");
    await shows(page, "#failures li", "t.csv, line 2, id <b>7");
    assert.equal(await page.textContent("#failures .lit"), "1");
  }));

test("a finding shows the clue that a solution changes", () =>
  visit({ tab: "files" }, async (page) => {
    await upload(page, "t.csv", `puzzle,solution\n531${PUZZLE.slice(3)},${SOLUTION}\n`);
    await shows(page, "#failures li", "The puzzle has 1 at r1c3.");
    assert.equal(await page.textContent("#failures .wrong"), "4");
  }));

test("a finding shows where two solutions differ, and the clues that leave none", () =>
  visit({ tab: "files" }, async (page) => {
    const open = [...SOLUTION].map((digit, at) => ([32, 35, 41, 44].includes(at) ? "." : digit));
    await page.selectOption("#expect", "unique");
    await upload(page, "two.txt", open.join(""));
    await shows(page, "#failures li", /Two differ in 4 cells: r4c6 is (1 or 3|3 or 1);/);
    assert.equal(await page.locator("#failures .lit").count(), 4);
    await upload(page, "none.txt", `12345678.${".".repeat(8)}9${".".repeat(63)}`);
    await shows(page, "#failures li", /These clues already leave none: .*r2c9/);
  }));

test("a file of variants is audited, and a finding shows its rules", () =>
  visit({ tab: "files" }, async (page) => {
    await page.selectOption("#job", "audit");
    await upload(page, "killer.txt", ".Cage~10~R1C1~R1C2\n.~R1C1_3\n.~R1C2_6");
    await shows(page, "#files-status", "1 of 1 record not clean");
    await shows(page, "#failures .legend", "Cage:");
    assert.equal(await page.locator("#failures .under [stroke-dasharray]").count(), 1);
  }));

test("further rules are among the settings", () =>
  visit({ tab: "files" }, async (page) => {
    await upload(page, "one.txt", SOLUTION);
    await shows(page, "#files-status[data-tone=good]", "Every record passed");
    await page.click("#files-settings summary");
    await page.getByLabel("diagonal").check();
    await page.getByLabel("anti-king").check();
    await shows(page, "#in-force", "“Further rules” diagonal,anti-king");
    await shows(page, "#failures .legend", /Diagonal:.*Anti-king:|Anti-king:.*Diagonal:/);
  }));

test("settings left from another file are shown, and give no green pass", () =>
  visit({ tab: "files" }, async (page) => {
    await upload(page, "a.txt", `${"123456".padEnd(36, ".")}\n`);
    await page.click("#files-settings summary");
    const box = page.locator("#files").getByLabel("Box shape");
    await box.pressSequentially("3x2");
    await box.press("Enter");
    await shows(page, "#in-force", "“Box shape” 3x2");
    await shows(page, "#files-status[data-tone=good]", "Every record passed");
    // The two 1s share a box only if it has two rows.
    await upload(page, "b.txt", `${"1.......1".padEnd(36, ".")}\n`);
    await shows(page, "#files-status[data-tone=warn]", "chosen for an earlier file");
    await page.click("#reset");
    await shows(page, "#files-status", "1 of 1 record failed");
    assert(await page.isHidden("#in-force"));
  }));
