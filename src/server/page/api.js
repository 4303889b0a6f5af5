// The client of the HTTP service, and the shapes of its replies.

/** @typedef {number[][]} Rows */
/** @typedef {[row: number, column: number]} Cell */
/** @typedef {import("./grid.js").UnitKind} UnitKind */
/** @typedef {{unit: UnitKind, index: number, digit: number, cells: Cell[]}} Conflict */
/** @typedef {{unit: UnitKind, index: number, ok: boolean, blanks: number}} UnitReport */
/** @typedef {{rule: string, cells: Cell[], message: string}} Violation */
/** @typedef {{rule: string, cells: Cell[], numbers: number[]}} Constraint */
/** @typedef {{names: string[], regions?: Cell[][], constraints: Constraint[], clues: Rows, candidates?: number[][]}} Variant */
/** @typedef {{status: string, part?: string, message?: string, conflicts?: Conflict[], violations?: Violation[], cells?: Cell[]}} Verdict */
/** @typedef {Verdict & {units: UnitReport[], grid: Rows, box: string, variant?: Variant, notes?: string[]}} Checked */
/** @typedef {{technique: string, cell: Cell, digit: number, text: string}} Step */

/** How often a request is sent again while the service is overloaded. */
const RETRIES = 2;
const LONGEST_WAIT_SECONDS = 5;

/**
 * Posts a body and returns the reply, or throws an error that a person can read.
 * @param {string} path
 * @param {BodyInit} body
 * @param {string} type
 * @param {AbortSignal} [signal]
 */
async function post(path, body, type, signal) {
  for (let attempt = 0; ; attempt++) {
    const request = { method: "POST", headers: { "content-type": type }, body, signal };
    const reply = await fetch(path, request).catch((cause) => {
      signal?.throwIfAborted();
      throw new Error("The service did not answer. Is “ninefold serve” running?", { cause });
    });
    if (reply.ok) return reply;
    const problem = await reply.json().catch(() => ({}));
    signal?.throwIfAborted();
    if (reply.status !== 503 || attempt === RETRIES) {
      throw new Error(problem.detail ?? problem.title ?? `The service answered ${reply.status}.`);
    }
    const seconds = Math.min(Number(reply.headers.get("retry-after")) || 1, LONGEST_WAIT_SECONDS);
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}

/**
 * @param {string} path
 * @param {object} request
 * @param {AbortSignal} [signal]
 */
async function ask(path, request, signal) {
  const reply = await post(path, JSON.stringify(request), "application/json", signal);
  const answer = await reply.json();
  signal?.throwIfAborted();
  return answer;
}

/**
 * @param {{grid: Rows | string, solution?: Rows, expect?: string, strategy?: "workers" | "sequential"}} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Checked>}
 */
export const check = (request, signal) => ask("/v1/check", request, signal);

/**
 * @param {{grid: Rows | string, unique?: boolean}} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Verdict & {solution?: Rows}>}
 */
export const solve = (request, signal) => ask("/v1/solve", request, signal);

/**
 * @param {string} difficulty
 * @param {AbortSignal} [signal]
 * @returns {Promise<{puzzle: Rows}>}
 */
export const generate = (difficulty, signal) =>
  ask("/v1/generate", { difficulty, symmetry: "rotational" }, signal);

/**
 * @param {Rows} grid
 * @param {AbortSignal} [signal]
 * @returns {Promise<Verdict & {step?: Step}>}
 */
export const hint = (grid, signal) => ask("/v1/hint", { grid }, signal);

/**
 * Checks a whole file, and yields the reply's lines in runs, as they arrive.
 * @param {File} file
 * @param {string} expect
 * @param {AbortSignal} signal
 */
export async function* checkFile(file, expect, signal) {
  const query = new URLSearchParams({ expect, grids: "true", progress: "true" });
  const reply = await post(`/v1/batch/check?${query}`, file, "application/octet-stream", signal);
  if (!reply.body) return;
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read();
    signal.throwIfAborted();
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    yield lines;
  }
}

/** Lets only the newest of a series of requests finish, so that no stale reply is drawn. */
export class Latest {
  #controller = new AbortController();

  cancel() {
    this.#controller.abort();
  }

  /** Calls off the request under way, and returns the signal for the next. */
  next() {
    this.cancel();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}
