// Gathers a batch reply, which may hold millions of lines, in modest memory.

/** @typedef {import("./api.js").Verdict & {record: number, line?: number, grid?: number[][], box?: string}} Failure */
/** @typedef {{format?: string, size?: number, box?: string}} Reading */
/** @typedef {{records: number, valid: number, read?: Reading[]} & Record<string, unknown>} Summary */

const FAILURES_KEPT = 48;
/** Text is moved out of the script's heap, into a Blob, in pieces of this many characters. */
const PIECE = 1 << 20;
const LARGEST_DOWNLOAD = 128 << 20;

export class Report {
  /** @type {Failure[]} The first few failures. */
  failures = [];
  /** @type {{records: number, bytes: number} | undefined} */
  progress;
  /** @type {Summary | undefined} */
  summary;
  /** How many failures the download holds. */
  saved = 0;
  /** @type {Blob[]} */
  #pieces = [];
  #text = "";
  #size = 0;

  /**
   * Takes one line of the reply, and throws if it reports an error.
   * @param {string} line
   */
  add(line) {
    // Most lines of a long reply are records that nobody will see, so they are not parsed.
    if (line.includes('"type":"record"')) {
      if (this.failures.length < FAILURES_KEPT) this.failures.push(JSON.parse(line));
      if (this.#size >= LARGEST_DOWNLOAD) return;
      this.saved++;
      this.#keep(line);
      return;
    }
    const entry = JSON.parse(line);
    if (entry.type === "error") throw new Error(entry.message);
    if (entry.type === "progress") this.progress = entry;
    if (entry.type === "summary") {
      this.summary = entry;
      this.#keep(line);
    }
  }

  /** The failures and the summary as JSON Lines. */
  toBlob() {
    return new Blob([...this.#pieces, this.#text], { type: "application/x-ndjson" });
  }

  /** @param {string} line */
  #keep(line) {
    this.#text += `${line}\n`;
    this.#size += line.length + 1;
    if (this.#text.length < PIECE) return;
    this.#pieces.push(new Blob([this.#text]));
    this.#text = "";
  }
}
