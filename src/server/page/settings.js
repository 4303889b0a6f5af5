// The controls that say how a text or a file is read, and their names in the service's messages.

import { find, make } from "./dom.js";

/** @typedef {{label: string, example?: string, choices?: Record<string, string>}} Control */

const FORMATS = "line blocks grid csv tsv jsonl json npy npz parquet arrow lists xlsx".split(" ");

/** @type {Record<string, Control>} By the name that the service gives the setting. */
export const TEXT_CONTROLS = {
  box: { label: "Box shape", example: "2x3" },
  symbols: { label: "Symbols", example: "ABCDEFGHI" },
  puzzle_column: { label: "Puzzle column", example: "quiz or 1" },
  solution_column: { label: "Solution column", example: "answer or 2" },
  offset: { label: "Offset", example: "-1" },
};

/** @type {Record<string, Control>} */
export const FILE_CONTROLS = {
  ...TEXT_CONTROLS,
  size: { label: "Size", example: "16 or mixed" },
  encoding: { label: "Encoding", example: "latin1" },
  from: {
    label: "Format",
    choices: { "": "Detected", ...Object.fromEntries(FORMATS.map((name) => [name, name])) },
  },
  strict: { label: "Strict", choices: { "": "No", true: "Yes" } },
};

/** @type {Record<string, string | undefined>} Where a message and a request name it differently. */
const REQUEST_NAMES = { format: "from" };
/** A message names a setting as `offset` or `offset=-1`, and a refused value's as "box: …". */
const SETTING = /`([a-z_]+)(?:=([^`]*))?`/g;
const REFUSED_VALUE = /^(?:Failed to deserialize query string: )?(box|size): /;
/** Advice with a flag in it is for a terminal. */
const FLAG = / --[a-z]/;
const SETTING_NAMES = [...Object.keys(FILE_CONTROLS), "format", "solutions", "recursive", "rules"];

/** @param {Control} control */
function field({ example, choices }) {
  if (choices) {
    const select = make("select");
    for (const [value, text] of Object.entries(choices)) select.add(new Option(text, value));
    return select;
  }
  const input = make("input");
  input.placeholder = `e.g. ${example}`;
  input.autocomplete = "off";
  input.autocapitalize = "off";
  input.spellcheck = false;
  return input;
}

export class Settings {
  #root;
  #controls;
  /** @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
  #fields = new Map();

  /**
   * @param {string} id of a `details` element
   * @param {Record<string, Control>} controls
   */
  constructor(id, controls) {
    this.#root = find(id, HTMLDetailsElement);
    this.#controls = controls;
    const list = this.#root.appendChild(make("div", "fields"));
    for (const [name, control] of Object.entries(controls)) {
      const element = field(control);
      element.name = name;
      list.appendChild(make("label", "", control.label)).append(element);
      this.#fields.set(name, element);
    }
  }

  /** The settings that are not left to detection. */
  get values() {
    const all = [...this.#fields].map(([name, { value }]) => [name, value.trim()]);
    return Object.fromEntries(all.filter(([, value]) => value));
  }

  /** @param {Record<string, string>} values */
  set values(values) {
    for (const [name, element] of this.#fields) element.value = values[name] ?? "";
    if (Object.keys(values).length > 0) this.#root.open = true;
  }

  /** The same, or an error where the service would refuse a value without naming it. */
  checked() {
    const { values } = this;
    if (values.offset && !/^-?\d{1,4}$/.test(values.offset)) {
      throw new Error("`offset` must be a whole number, such as 1 or -1");
    }
    if (values.box) values.box = values.box.replace(/\s*[×Xx]\s*/, "x");
    return values;
  }

  /**
   * Words a message of the service for the page, and unfolds the controls if it names one.
   * @param {string} message
   */
  explain(message) {
    const controlOf = (/** @type {string} */ name) => this.#controls[REQUEST_NAMES[name] ?? name];
    const namesMissingControl = (/** @type {string} */ clause) =>
      [...clause.matchAll(SETTING)].some(
        ([, name]) => SETTING_NAMES.includes(name) && !controlOf(name),
      );
    // What follows a semicolon is advice, which is no help if the page cannot follow it.
    const [cause, ...advice] = message.replace(REFUSED_VALUE, "`$1`: ").split("; ");
    const helps = (/** @type {string} */ clause) =>
      !namesMissingControl(clause) && !FLAG.test(clause);
    const kept = [cause, ...advice.filter(helps)].join("; ");
    return kept.replace(SETTING, (whole, name, value) => {
      if (!SETTING_NAMES.includes(name)) return whole;
      const control = controlOf(name);
      if (control) this.#root.open = true;
      return `“${control?.label ?? name}”${value ? ` ${value}` : ""}`;
    });
  }

  /**
   * The same for an error, with the settings in use: one left from an earlier input may be its cause.
   * @param {string} message
   */
  explainError(message) {
    const explained = this.explain(message);
    const labels = Object.keys(this.values).map((name) => `“${this.#controls[name].label}”`);
    const unnamed = labels.filter((label) => !explained.includes(label));
    return unnamed.length > 0 ? `${explained} (read with your ${unnamed.join(", ")})` : explained;
  }
}
