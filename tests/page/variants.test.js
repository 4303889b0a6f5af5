import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.js";
import { checkCell, digits, overhang, places, shows } from "./tools.js";

const visit = useSite();

/** A 4×4 puzzle in f-puzzles JSON. `cells` maps a place in reading order to that cell's fields. */
function smallVariant(rules, cells = {}) {
  const grid = [0, 1, 2, 3].map((r) => [0, 1, 2, 3].map((c) => cells[4 * r + c] ?? {}));
  return JSON.stringify({ size: 4, grid, ...rules });
}
const given = (value) => ({ value, given: true });

test("a variant is drawn and listed, and a classic grid clears both", () =>
  visit({ tab: "check", viewport: { width: 320, height: 640 } }, async (page) => {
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
    assert.equal(await page.locator("#legend .sample").count(), 3);
    assert((await page.locator(".under path").count()) >= 4);
    assert.deepEqual((await page.locator(".over text").allTextContents()).sort(), ["3", "5", "V"]);
    const clue = await page.locator(".over text", { hasText: "5" }).boundingBox();
    assert(clue.y + clue.height < (await page.locator("#check-board").boundingBox()).y);
    assert.equal(await overhang(page), 0);
    await page.getByRole("button", { name: "Thermometer:" }).hover();
    assert.deepEqual(await places(page, ".lit"), [4, 5]);

    await page.click("#example");
    await shows(page, "#check-status", "51 blanks");
    assert.equal(await page.locator(".sheet svg *").count(), 0);
    assert(await page.isHidden("#rules"));
  }));

test("typing keeps a variant's rules, and a broken one lights up with its sentence", () =>
  visit({ tab: "check" }, async (page) => {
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
  visit({ tab: "check" }, async (page) => {
    const thermometer = [{ lines: [["R1C4", "R1C3", "R1C2", "R1C1"]] }];
    await page.fill(
      "#grid-text",
      smallVariant({ thermometer }, { 4: given(2), 6: given(4), 8: given(3), 11: given(2) }),
    );
    await shows(page, "#legend", "Thermometer");
    await page.click("#solve");
    await shows(page, "#check-status", "the only solution");
    assert.equal(await digits(page, "#check-board"), "4321214334121234");
    assert.equal(await page.locator(".under path").count(), 1);
  }));

test("regions replace the boxes", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", smallVariant({}, { 2: { region: 0 }, 5: { region: 1 } }));
    await shows(page, "#legend", "Regions");
    await page.getByRole("button", { name: "Box 1:" }).hover();
    assert.deepEqual(await places(page, ".lit"), [0, 1, 2, 4]);
    assert.deepEqual(await places(page, ".box-left"), [3, 5, 10, 14]);
  }));

test("two keys make one number on a prime side without boxes", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", ".Shape~11x11\n.NoBoxes");
    await shows(page, "#legend", "no boxes");
    assert.deepEqual(await places(page, ".box-top, .box-left"), []);
    await checkCell(page, 0).pressSequentially("10");
    await shows(page, "#check-board .cell", "10");
    await shows(page, "#check-status", "120 blanks");
  }));

test("Solve says that it has replaced digits typed beside a variant", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", ".Cage~10~R1C1~R1C2\n.~R1C1_3");
    await shows(page, "#check-status", "no rule is broken");
    await checkCell(page, 1).press("6");
    await page.click("#solve");
    await shows(page, "#check-status", "Solve uses the clues alone, and replaced 1 lit digit");
    assert.deepEqual(await places(page, ".lit"), [1]);
  }));

test("a pass with rules that went unchecked is not green", () =>
  visit({ tab: "check" }, async (page) => {
    const grid = Array(4).fill(Array(4).fill({}));
    const line = [{ lines: [["R1C1", "R1C2"]], outlineC: "#00FF00" }];
    await page.fill("#grid-text", JSON.stringify({ size: 4, grid, line }));
    await shows(page, "#check-status", "drawings");
    await page.locator("#check").getByLabel("Ignore what is unread").check();
    await shows(page, "#check-notes", "drawings");
    await shows(page, "#check-status[data-tone=warn]", "not everything was checked");
  }));

/** A variant of one side in each notation that has that side. */
function variantsOf(side) {
  const all = Array.from({ length: side }, (_, index) => index);
  const isPrime = all.slice(2).every((factor) => side % factor > 0);
  const grid = all.map((region) => all.map(() => (isPrime ? { region } : {})));
  const cage = { cells: ["R2C1", "R2C2"], value: "3" };
  const texts = [
    `.Shape~${side}x${side}${isPrime ? ".NoBoxes" : ""}.Cage~3~R2C1~R2C2`,
    JSON.stringify({ size: side, grid, killercage: [cage] }),
  ];
  return [...texts, ...(OTHER_NOTATIONS[side] ?? [])];
}
const OTHER_NOTATIONS = {
  4: ["2x2x:b3m"],
  5: ["5j:b4a2_1_2k4_3_3a1b,c___c_cda_a___a___ac_"],
  9: ["123456789".repeat(80) + "1.3456789"],
};

test("a digit can be typed and Solve pressed on a variant of every side and notation", () =>
  visit({ tab: "check" }, async (page) => {
    for (let side = 4; side <= 16; side++) {
      for (const text of variantsOf(side)) {
        await page.fill("#grid-text", text);
        await shows(page, "#check-status", "Valid so far");
        const blanks = Number((await page.textContent("#check-status")).match(/(\d+) blank/)[1]);
        await checkCell(page, 0).press("Delete");
        await page.keyboard.press(side === 5 ? "5" : "4");
        await shows(page, "#check-status", `${blanks - 1} blanks`);
        await page.click("#solve");
        await shows(page, "#check-status", /^Solved/);
        assert.equal((await places(page, ":not(:empty)")).length, side * side, text);
      }
    }
  }));

test("a digit that leaves no room on a thermometer or an arrow breaks it", () =>
  visit({ tab: "check" }, async (page) => {
    for (const [rule, key] of [
      ["Thermo", "7"],
      ["Arrow", "1"],
    ]) {
      await page.fill("#grid-text", `.${rule}~R1C1~R1C2~R1C3~R1C4`);
      await shows(page, "#check-status", "no rule is broken");
      await checkCell(page, 0).press(key);
      await shows(page, "#check-status[data-tone=bad]", "leaves no digit");
    }
  }));

test("a stored solution is shown only on request", () =>
  visit({ tab: "check" }, async (page) => {
    const solution = [..."1234341221434321"].map(Number);
    for (const rules of [{}, { killercage: [{ cells: ["R1C1", "R1C2"], value: "3" }] }]) {
      await page.fill("#grid-text", smallVariant({ ...rules, solution }, { 0: given(1) }));
      await shows(page, "#check-status", "15 blanks. It comes with its solution");
      assert.equal(await digits(page, "#check-board"), "1".padEnd(16, "."));
      await page.click("#solve");
      await shows(page, "#check-status", "one of several");
      assert.equal(await digits(page, "#check-board"), solution.join(""));
    }
  }));
