// Small helpers over the DOM. Text only ever enters the page through `textContent`.

import { isCalledOff } from "./requests.js";

/** @typedef {"plain" | "wait" | "good" | "warn" | "bad" | "win"} Tone */

/**
 * The element with this id, which must be of this class.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} [className]
 * @param {string} [text]
 */
export function make(tag, className = "", text = "") {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.textContent = text;
  return element;
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onClick(id, action) {
  find(id, HTMLButtonElement).addEventListener("click", () => action());
}

const DOUBLE_CLICK_MS = 400;
/** @type {{id: string, time: number, x: number, y: number} | undefined} */
let lastClick;

/**
 * Firefox counts anew if the first click has put another button under the pointer.
 * @param {string} id
 * @param {MouseEvent} event
 */
function isSecondClick(id, { detail, timeStamp: time, x, y }) {
  const last = lastClick;
  lastClick = { id, time, x, y };
  if (detail !== 1) return detail > 1;
  if (!last || last.id === id) return false;
  return time - last.time < DOUBLE_CLICK_MS && Math.hypot(x - last.x, y - last.y) < 4;
}

/**
 * For an action that must not happen twice: a double click or a held key counts once.
 * @param {string} id
 * @param {() => unknown} action
 */
export function onSingleClick(id, action) {
  const button = find(id, HTMLButtonElement);
  button.addEventListener("click", (event) => {
    if (!isSecondClick(id, event)) action();
  });
  button.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
}

/**
 * Puts text on the clipboard, and returns whether the browser allowed it.
 * @param {string} text
 */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP, other than from localhost, only the older way exists.
    const focused = document.activeElement;
    const field = document.body.appendChild(make("textarea", "unseen", text));
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    if (focused instanceof HTMLElement) focused.focus();
    return isCopied;
  }
}

/** A live region, which screen readers announce when it changes. */
export class Message {
  #element;
  #explain;

  /**
   * @param {string} id
   * @param {(error: Error) => string} [explain] words an error
   */
  constructor(id, explain = (error) => error.message) {
    this.#element = find(id, HTMLElement);
    this.#explain = explain;
  }

  /**
   * @param {string} text
   * @param {Tone} [tone]
   */
  say(text, tone = "plain") {
    if (this.#element.textContent !== text) {
      this.#element.textContent = text;
      this.#element.closest(".outcome")?.scrollTo(0, 0);
    }
    this.#element.dataset.tone = tone;
  }

  /**
   * Shows an error, unless it only says that a request was called off. Returns whether it did.
   * @param {unknown} error
   */
  fail(error) {
    if (isCalledOff(error)) return false;
    this.say(error instanceof Error ? this.#explain(error) : String(error), "bad");
    return true;
  }
}

/** @type {Set<string>} */
const warnings = new Set();

/**
 * Adds a warning to the notice above the tabs, where it stays.
 * @param {string} warning
 */
export function warn(warning) {
  new Message("notice").say([...warnings.add(warning)].join(" "), "warn");
}
