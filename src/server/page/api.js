// The client of the HTTP service, and the shapes of its replies.

import { Refusal, Unavailable } from "./requests.js";
import { sentence } from "./words.js";

/** @typedef {number[][]} Rows */
/** @typedef {[row: number, column: number]} Cell */
/** @typedef {import("./grid.js").UnitKind} UnitKind */
/** @typedef {{unit: UnitKind, index: number, digit: number, cells: Cell[]}} Conflict */
/** @typedef {{unit: UnitKind, index: number, ok: boolean, blanks: number}} UnitReport */
/** @typedef {UnitReport & {thread: number, start_ns: number, end_ns: number}} TimedReport */
/** @typedef {{rule: string, cells: Cell[], message: string}} Violation */
/** @typedef {{rule: string, cells: Cell[], numbers: number[]}} Constraint */
/** @typedef {{rule: string, text: string, cells: Cell[], sample?: string}} LegendEntry */
/** @typedef {{under: string, over: string, margin: number, legend: LegendEntry[]}} Drawing */
/** @typedef {{names: string[], regions?: Cell[][], constraints: Constraint[], clues: Rows, candidates?: number[][], drawing?: Drawing}} Variant */
/** @typedef {{cell: Cell, from: number, to: number}} Change */
/** @typedef {{status: string, part?: string, message?: string, conflicts?: Conflict[], violations?: Violation[], cells?: Cell[], fix?: Change[], culprits?: Cell[], redundant_clues?: Cell[]}} Verdict */
/** @typedef {Verdict & {units: UnitReport[], grid: Rows, box: string, other_box?: string, puzzle?: Rows, has_stored_solution?: boolean, symbols?: string, variant?: Variant, notes?: string[]}} Checked */
/** @typedef {{technique: string, text: string, cells: Cell[], eliminations: {cell: Cell, digit: number}[]}} Deduction */
/** @typedef {{technique: string, cell: Cell, digit: number, reason: string, last_technique: string, cells: Cell[], because: Deduction[]}} Step */
/** @typedef {{grid: Rows | string, box?: string, symbols?: string, solution?: Rows, ignore_unread?: boolean}} Question */
/** @typedef {{job: string, uploads: Map<string, import("./upload.js").Upload>, query: Record<string, string>}} Batch */

/** The statuses of an overloaded service, and of a proxy whose service is down. */
const TRY_AGAIN = [502, 503, 504];
/** A check, a hint or a new game takes milliseconds, so one that takes this long is lost. */
const LOST_MS = 10_000;
const NO_ANSWER = "The service does not answer. Is “ninefold serve” running?";

/** The service has failed at a request that it understood. */
class Failure extends Error {}

/**
 * Posts a body and returns the reply, or throws an error that a person can read.
 * @param {string} path
 * @param {BodyInit} body
 * @param {HeadersInit} headers
 * @param {AbortSignal} signal
 */
async function post(path, body, headers, signal) {
  const request = { method: "POST", headers, body, signal };
  const reply = await fetch(path, request).catch((cause) => {
    throw new Unavailable(NO_ANSWER, { cause });
  });
  if (reply.ok) return reply;
  if (TRY_AGAIN.includes(reply.status)) {
    throw new Unavailable(reply.status === 503 ? "The service is busy." : NO_ANSWER);
  }
  const problem = await reply.json().catch(() => ({}));
  const cause = problem.detail ?? problem.title ?? `The service answered ${reply.status}.`;
  throw reply.status === 500 ? new Failure(cause) : new Refusal(cause, problem.detail_parts);
}

/**
 * @param {string} path
 * @param {object} request
 * @param {AbortSignal} signal
 */
async function ask(path, request, signal) {
  const headers = { "content-type": "application/json" };
  const reply = await post(path, JSON.stringify(request), headers, signal);
  const answer = await reply.json().catch((cause) => {
    throw new Unavailable(NO_ANSWER, { cause });
  });
  signal.throwIfAborted();
  return answer;
}

/**
 * Such a request is cheap, so it is also worth repeating after a failure.
 * @type {typeof ask}
 */
const askQuickly = (path, request, signal) =>
  ask(path, request, AbortSignal.any([signal, AbortSignal.timeout(LOST_MS)])).catch((error) => {
    throw error instanceof Failure
      ? new Unavailable(`The service has failed: ${sentence(error.message)}`)
      : error;
  });

/**
 * @param {Question & {expect?: string, suggest?: boolean, strategy?: "workers" | "sequential"}} request
 * @param {AbortSignal} signal
 * @returns {Promise<Checked>}
 */
export const check = (request, signal) =>
  (request.suggest ? ask : askQuickly)("/v1/check", request, signal);

/**
 * @param {Question} request
 * @param {AbortSignal} signal
 * @returns {Promise<{units: TimedReport[]}>}
 */
export const timeline = (request, signal) =>
  askQuickly("/v1/check", { ...request, timeline: true }, signal);

/**
 * A check for needless clues, which may take as long as any search.
 * @param {Question} request
 * @param {AbortSignal} signal
 * @returns {Promise<Verdict>}
 */
export const minimal = (request, signal) =>
  ask("/v1/check", { ...request, expect: "minimal" }, signal);

/**
 * @param {Question & {unique?: boolean, count?: number, list?: number, candidates?: boolean}} request
 * @param {AbortSignal} signal
 * @returns {Promise<Verdict & {solution?: Rows, count?: number, exact?: boolean, solutions?: Rows[], candidates?: number[][][]}>}
 */
export const solve = (request, signal) => ask("/v1/solve", request, signal);

/**
 * @param {Rows} grid
 * @param {AbortSignal} signal
 * @returns {Promise<Verdict & {rating?: number, technique?: string, difficulty?: string}>}
 */
export const rate = (grid, signal) => ask("/v1/rate", { grid }, signal);

/**
 * @param {{difficulty: string, clues?: number[]}} wanted
 * @param {AbortSignal} signal
 * @returns {Promise<{puzzle: Rows}>}
 */
export const generate = (wanted, signal) =>
  askQuickly("/v1/generate", { ...wanted, symmetry: "rotational" }, signal);

/**
 * @param {Rows} grid the puzzle
 * @param {Rows} progress the player's grid
 * @param {AbortSignal} signal
 * @returns {Promise<Verdict & {step?: Step, wrong_cells?: Cell[]}>}
 */
export const hint = (grid, progress, signal) => askQuickly("/v1/hint", { grid, progress }, signal);

/**
 * @param {Batch} batch
 * @param {Record<string, string>} more further parameters
 * @param {AbortSignal} signal
 */
function postBatch({ job, uploads, query }, more, signal) {
  const form = new FormData();
  for (const [field, { body, name }] of uploads) form.append(field, body, name);
  return post(`/v1/batch/${job}?${new URLSearchParams({ ...query, ...more })}`, form, {}, signal);
}

/**
 * Yields the lines of a batch's reply in runs, as they arrive.
 * @param {Batch} batch
 * @param {Record<string, string>} more further parameters
 * @param {AbortSignal} signal
 */
export async function* batchLines(batch, more, signal) {
  const reply = await postBatch(batch, more, signal);
  if (!reply.body) return;
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  try {
    for (;;) {
      const { done, value } = await reader.read().catch((cause) => {
        throw new Error("The connection to the service broke.", { cause });
      });
      signal.throwIfAborted();
      if (done) return;
      const lines = (unfinished + value).split("\n");
      unfinished = lines.pop() ?? "";
      yield lines;
    }
  } finally {
    // This stops the service's work if the caller left early. A broken stream needs no stopping.
    reader.cancel().catch(() => {});
  }
}

/**
 * The file that a batch writes, such as its failing rows.
 * @param {Batch} batch
 * @param {Record<string, string>} more `output`, and further parameters
 * @param {AbortSignal} signal
 */
export async function batchOutput(batch, more, signal) {
  const reply = await postBatch(batch, more, signal);
  return reply.blob().catch((cause) => {
    throw new Error("The download broke off, so nothing was saved.", { cause });
  });
}
