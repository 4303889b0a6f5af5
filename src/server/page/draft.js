// The Check tab's work, stored so that it survives a reload.

import { warn } from "./dom.js";
import { Slot } from "./storage.js";

/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {Record<string, string>} settings
 * @property {Record<string, string>} [written] the box and symbols of a text that the page wrote
 * @property {number[]} [cells] the board, where digits are kept beside the text
 */

/** A longer text would crowd the game out of the browser's storage. */
const LONGEST_TEXT = 200_000;

const saved = new Slot("check", isDraft, warn);

export const loadDraft = () => saved.load();

/** @param {Draft} draft */
export function saveDraft(draft) {
  if (draft.text.length <= LONGEST_TEXT) saved.save(draft);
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
