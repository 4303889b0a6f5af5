// The Files tab: checks a whole dataset and draws what failed.

import * as api from "./api.js";
import { picture } from "./board.js";
import { Message, find, make, onClick } from "./dom.js";
import { LARGEST_DRAWN, blamed, shapeOf } from "./grid.js";
import { Report } from "./report.js";
import { capital, count, reason } from "./words.js";

const FAULTS = [
  "malformed",
  "conflict",
  "mismatch",
  "incomplete",
  "unsolvable",
  "ambiguous",
  "timeout",
];

const input = find("file", HTMLInputElement);
const expect = find("expect", HTMLSelectElement);
const progress = find("progress", HTMLProgressElement);
const download = find("download", HTMLAnchorElement);
const cancel = find("cancel", HTMLButtonElement);
const detail = find("file-detail", HTMLElement);
const counts = find("counts", HTMLElement);
const failures = find("failures", HTMLElement);
const status = new Message("files-status");
const running = new api.Latest();

/** @type {File | undefined} */
let chosen;

export function openFiles() {
  const panel = find("files", HTMLElement);
  panel.addEventListener("dragover", (event) => {
    event.preventDefault();
    panel.classList.add("dragging");
  });
  panel.addEventListener("dragleave", () => panel.classList.remove("dragging"));
  panel.addEventListener("drop", (event) => {
    event.preventDefault();
    panel.classList.remove("dragging");
    const files = event.dataTransfer?.files ?? [];
    if (files.length > 1) status.say("Drop one file at a time, or a zip of them.", "warn");
    else run(files[0]);
  });
  input.addEventListener("change", () => {
    run(input.files?.[0]);
    // Choosing the same file again, after mending it, must count as a change.
    input.value = "";
  });
  expect.addEventListener("change", () => run(chosen));
  onClick("cancel", () => {
    running.cancel();
    setBusy(false);
    status.say("Cancelled.");
    input.focus();
  });
}

/** @param {boolean} busy */
function setBusy(busy) {
  progress.hidden = cancel.hidden = !busy;
}

/** @param {File | undefined} file */
async function run(file) {
  if (!file) return;
  chosen = file;
  const signal = running.next();
  const report = new Report();
  begin(file);
  try {
    for await (const lines of api.checkFile(file, expect.value, signal)) {
      for (const line of lines) report.add(line);
      advance(file, report);
    }
    finish(file, report);
  } catch (error) {
    if (signal.aborted) return;
    status.fail(error);
  }
  setBusy(false);
}

/** @param {File} file */
function begin(file) {
  URL.revokeObjectURL(download.href);
  download.hidden = true;
  counts.replaceChildren();
  failures.replaceChildren();
  progress.removeAttribute("value");
  find("run", HTMLElement).hidden = false;
  find("file-name", HTMLElement).textContent = file.name;
  detail.textContent = count(file.size, "byte");
  status.say("Checking…");
  setBusy(true);
}

/**
 * @param {File} file
 * @param {Report} report
 */
function advance(file, report) {
  failures.append(...report.failures.slice(failures.childElementCount).map(card));
  if (!report.progress) return;
  const { records, bytes } = report.progress;
  detail.textContent = `${count(records, "record")} so far`;
  // A compressed file unpacks to more than its size, and then the end is unknown.
  if (bytes > 0 && bytes <= file.size) progress.value = bytes / file.size;
  else progress.removeAttribute("value");
}

/**
 * @param {File} file
 * @param {Report} report
 */
function finish(file, report) {
  const { summary } = report;
  if (!summary) throw new Error("The reply ended before its summary.");
  const readings = (summary.read ?? []).map(
    ({ format, size }) => `read as ${format}${size ? `, ${size}×${size}` : ""}`,
  );
  detail.textContent = [count(file.size, "byte"), ...new Set(readings)].join(" · ");
  counts.append(
    tile("records", summary.records, "plain"),
    tile("valid", summary.valid, "good"),
    ...FAULTS.filter((fault) => summary[fault]).map((fault) =>
      tile(fault, Number(summary[fault]), "bad"),
    ),
  );

  const failed = summary.records - summary.valid;
  const words = [`${failed.toLocaleString("en")} of ${count(summary.records, "record")} failed.`];
  if (failed > report.failures.length) words.push(`The first ${report.failures.length} are shown.`);
  if (failed > report.saved) {
    words.push(
      `The report holds the first ${count(report.saved, "failure")}; “ninefold check --json” lists them all.`,
    );
  }
  if (failed > 0) status.say(words.join(" "), "bad");
  else status.say("Every record passed.", "good");

  download.href = URL.createObjectURL(report.toBlob());
  download.download = `${file.name}.report.jsonl`;
  download.hidden = false;
}

/**
 * @param {string} name
 * @param {number} number
 * @param {import("./dom.js").Tone} tone
 */
function tile(name, number, tone) {
  const element = make("div");
  element.dataset.tone = tone;
  element.append(make("dt", "", capital(name)), make("dd", "", number.toLocaleString("en")));
  return element;
}

/** @param {import("./report.js").Failure} failure */
function card(failure) {
  const { record, line, status, part, grid, box } = failure;
  const item = make("li", "card stack");
  const heading = item.appendChild(make("h3", "", `Record ${record.toLocaleString("en")} `));
  heading.appendChild(make("span", "badge", status)).dataset.tone = "bad";
  if (grid && box && grid.length <= LARGEST_DRAWN) {
    const view = {
      cells: grid.flat(),
      wrong: blamed(failure, grid.length),
      flagBlanks: status === "incomplete",
    };
    item.append(picture(shapeOf(box), view, `The ${part ?? "grid"} of record ${record}`));
  }
  const place = [line && `line ${line.toLocaleString("en")}`, part && `in the ${part}`].filter(
    Boolean,
  );
  item.append(make("p", "", reason(failure)), make("p", "muted", capital(place.join(", "))));
  return item;
}
