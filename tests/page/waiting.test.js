import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.js";
import {
  CLASHING,
  SOLUTION,
  afterTimers,
  cell,
  checkCell,
  holdBack,
  numbers,
  places,
  resumed,
  shows,
  storedGame,
  takeDown,
  upload,
} from "./tools.js";

const visit = useSite();

test("an overloaded service is asked again", () =>
  visit(resumed, async (page) => {
    const busy = { status: 503, headers: { "retry-after": "1" }, json: { title: "Busy" } };
    await page.route("**/v1/hint", (route) => route.fulfill(busy), { times: 1 });
    await page.click("#hint");
    await shows(page, "#game-left", "50 to go");
  }));

test("while the service is slow, Play says so and drops its marks", () =>
  visit(resumed, async (page) => {
    await cell(page, 2).press("5");
    await shows(page, "#play-status", "5 in row 1");
    const release = await holdBack(page, "/v1/check");
    await page.keyboard.press("4");
    await shows(page, "#play-status", "Waiting for the service");
    assert.deepEqual(await places(page, ".wrong"), []);
    release();
    await shows(page, "#play-status", "No repeats");
  }));

test("a game that is finished while the service is down stops its clock, and is won later", () => {
  const game = storedGame({ cells: numbers(`53.${SOLUTION.slice(3)}`) });
  return visit({ stored: { "ninefold.game": game } }, async (page) => {
    await shows(page, "#play-status", "as you left it");
    const mend = await takeDown(page, "/v1/check");
    await page.keyboard.press("4");
    const time = await page.textContent("#timer");
    await shows(page, "#play-status", "Trying again");
    await afterTimers(page, 1100);
    mend();
    await shows(page, "#play-status", "You won");
    assert.match(await page.textContent("#play-status"), new RegExp(`in ${time},`));
  });
});

test("while the service is down, Check drops its verdicts and tries again", () =>
  visit({ tab: "check" }, async (page) => {
    await page.fill("#grid-text", CLASHING);
    await shows(page, "#check-status", "5 in row 1");
    const mend = await takeDown(page, "/v1/check");
    await checkCell(page, 2).press("4");
    await shows(page, "#check-status", "Trying again");
    assert.equal(await checkCell(page, 2).textContent(), "4");
    assert.deepEqual(await places(page, ".wrong"), []);
    assert(await page.isHidden("#units"));
    mend();
    await shows(page, "#check-status", "50 blanks");
    assert(await page.isVisible("#units"));
  }));

test("a slow rating does not hold up the verdict", () =>
  visit({ tab: "files" }, async (page) => {
    const release = await holdBack(page, "/v1/rate");
    await page.click("#tab-check");
    await shows(page, "#check-status", "51 blanks");
    await shows(page, "#rating", "Rating the puzzle");
    release();
    await shows(page, "#rating", "Level easy");
    assert.match(await page.textContent("#rating"), /^Rating \d\.\d/);
  }));

test("a file is sent again when the service is back", () =>
  visit({ tab: "files" }, async (page) => {
    const mend = await takeDown(page, "/v1/batch/check");
    await upload(page, "one.txt", SOLUTION);
    await shows(page, "#files-status", "Trying again");
    mend();
    await shows(page, "#files-status", "passed");
    assert(await page.isVisible("#download-html"));
  }));

test("steady typing does not keep an old verdict on show while the service is slow", () =>
  visit({ tab: "check" }, async (page) => {
    await shows(page, "#check-status", "51 blanks");
    await holdBack(page, "/v1/check");
    for (let keys = 0; keys < 10; keys++) {
      await page.keyboard.press("5");
      await afterTimers(page, 100);
    }
    assert.match(await page.textContent("#check-status"), /^Waiting/);
  }));

test("a cancelled file can be run again", () =>
  visit({ tab: "files" }, async (page) => {
    const release = await holdBack(page, "/v1/batch/check?*");
    await upload(page, "one.txt", SOLUTION);
    await page.click("#cancel");
    release();
    await page.press("#again", "Enter");
    await shows(page, "#files-status", "passed");
  }));

test("a double click on Cancel does not start the run again", () =>
  visit({ tab: "files" }, async (page) => {
    await holdBack(page, "/v1/batch/check?*");
    await upload(page, "one.txt", SOLUTION);
    await page.dblclick("#cancel");
    assert.equal(await page.textContent("#files-status"), "Cancelled.");
    assert(await page.isVisible("#again"));
  }));

test("after an error of the service, old marks go and the game is still won", () => {
  const game = storedGame({ cells: numbers(`535${SOLUTION.slice(3)}`) });
  return visit({ stored: { "ninefold.game": game } }, async (page) => {
    await shows(page, "#play-status", "5 in row 1");
    await page.route("**/v1/check", (route) => route.fulfill({ status: 500 }), { times: 2 });
    await cell(page, 2).press("4");
    await shows(page, "#play-status", /has failed.*Trying again/);
    assert.deepEqual(await places(page, ".wrong"), []);
    await shows(page, "#play-status", "You won");
  });
});

test("a hint that hangs is asked for again", () =>
  visit(resumed, async (page) => {
    await shows(page, "#play-status", "as you left it");
    await page.evaluate(() => {
      const usual = AbortSignal.timeout;
      AbortSignal.timeout = (milliseconds) => usual.call(AbortSignal, milliseconds / 10);
    });
    await page.route("**/v1/hint", () => {}, { times: 1 });
    await page.click("#hint");
    await shows(page, "#game-hints", "1 hint");
  }));
