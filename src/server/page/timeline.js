// When each worker checked its unit.

import * as api from "./api.js";
import { Message, find, make } from "./dom.js";
import { Requests } from "./requests.js";
import { capital, count } from "./words.js";

const chart = find("timeline", HTMLElement);
const caption = new Message("timeline-caption");
const timing = new Requests((why) => caption.say(why));

export const cancelTimeline = () => timing.cancel();

/**
 * Has the workers check a grid with a stopwatch, apart from the verdict, which must not wait.
 * @param {import("./sheet.js").Sheet} sheet
 * @param {number[]} cells
 */
export async function showTimeline(sheet, cells) {
  timing.cancel();
  const hasWorkers = sheet.isClassic || sheet.variant !== undefined;
  find("timing", HTMLElement).hidden = !hasWorkers;
  if (!hasWorkers) return;
  const question = sheet.question(cells);
  try {
    const { units } = await timing.run((signal) => api.timeline(question, signal));
    draw(units);
  } catch (error) {
    if (caption.fail(error)) chart.replaceChildren();
  }
}

/** @param {number} nanoseconds */
function microseconds(nanoseconds) {
  return `${(nanoseconds / 1000).toLocaleString("en", { maximumFractionDigits: 1 })} µs`;
}

/** @param {api.TimedReport[]} units */
function draw(units) {
  const end = Math.max(1, ...units.map((unit) => unit.end_ns));
  const lanes = units.map(({ unit, index, ok, thread, start_ns, end_ns }) => {
    const bar = make("span", "span");
    bar.dataset.tone = ok ? "good" : "bad";
    bar.style.left = `${(100 * start_ns) / end}%`;
    bar.style.width = `${(100 * (end_ns - start_ns)) / end}%`;
    const track = make("span", "track");
    track.role = "img";
    track.title = `Thread ${thread}: from ${microseconds(start_ns)} to ${microseconds(end_ns)}`;
    track.ariaLabel = track.title;
    track.append(bar);
    const lane = make("li");
    lane.append(make("span", "", `${capital(unit)} ${index}`), track);
    return lane;
  });
  const axis = make("li", "time-axis");
  axis.ariaHidden = "true";
  const ticks = make("span", "ticks-of-time");
  ticks.append(...[0, end / 2, end].map((time) => make("span", "", microseconds(time))));
  axis.append(make("span", "", "Time"), ticks);
  chart.replaceChildren(...lanes, axis);
  const threads = count(new Set(units.map((unit) => unit.thread)).size, "thread");
  caption.say(
    `${threads} got the grid at time 0. Each bar runs from when a worker began to check its unit to when it finished. ` +
      "The gap before a bar is the wait for its thread to run.",
  );
}
