// The Check tab's work, stored so that it survives a reload.

import { warn } from "./dom.js";
import { Slot } from "./storage.js";

/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {Record<string, string>} settings
 * @property {Record<string, string>} [written] the box and symbols of a text that the page wrote
 * @property {number[]} [cells] the board, where digits are kept beside the text
 * @property {boolean} [isSolved] whether the board shows what Solve found
 */

/** A longer text would crowd the game out of the browser's storage. */
const LONGEST_TEXT = 200_000;
const LONGEST_HISTORY = 200;

const saved = new Slot("check", isDraft, warn);
/** @type {Draft[]} This window's drafts. The last is the one on show. */
const history = [];
/** @type {Draft[]} Those that Undo has taken back. */
const future = [];

/** @param {Draft} otherwise the draft to begin with if none is stored */
export function loadDraft(otherwise) {
  const draft = saved.load() ?? otherwise;
  history.push(draft);
  return draft;
}

/** @param {Draft} draft */
export function saveDraft(draft) {
  history.push(draft);
  if (history.length > LONGEST_HISTORY) history.shift();
  future.length = 0;
  store(draft);
}

export const currentDraft = () => history[history.length - 1];
export const canUndo = () => history.length > 1;
export const canRedo = () => future.length > 0;

/** Goes back to the draft before the last change, and returns it. */
export const undoDraft = () => (canUndo() ? moveLast(history, future) : undefined);

/** Makes the change that was last taken back, and returns the draft. */
export const redoDraft = () => (canRedo() ? moveLast(future, history) : undefined);

/**
 * @param {Draft[]} from
 * @param {Draft[]} to
 */
function moveLast(from, to) {
  to.push(...from.splice(-1));
  store(currentDraft());
  return currentDraft();
}

/** @param {Draft} draft */
function store(draft) {
  if (draft.text.length <= LONGEST_TEXT) return saved.save(draft);
  // An older text must not come back in its place, with its own verdict.
  saved.save({ text: "", settings: draft.settings });
  warn("The text on the Check tab is too long to store, so a reload will lose it.");
}

/** @param {unknown} value */
function isTexts(value) {
  return value instanceof Object && Object.values(value).every((item) => typeof item === "string");
}

/**
 * @param {any} value
 * @returns {value is Draft}
 */
function isDraft(value) {
  const { text, settings, written = {}, cells = [] } = value ?? {};
  return (
    typeof text === "string" &&
    isTexts(settings) &&
    isTexts(written) &&
    Array.isArray(cells) &&
    cells.every((digit) => Number.isInteger(digit) && digit >= 0)
  );
}
