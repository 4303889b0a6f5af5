// Small helpers over the DOM. Text only ever enters the page through `textContent`.

/** @typedef {"plain" | "good" | "warn" | "bad" | "win"} Tone */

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

/** A live region, which screen readers announce when it changes. */
export class Message {
  #element;

  /** @param {string} id */
  constructor(id) {
    this.#element = find(id, HTMLElement);
  }

  /**
   * @param {string} text
   * @param {Tone} [tone]
   */
  say(text, tone = "plain") {
    if (this.#element.textContent !== text) this.#element.textContent = text;
    this.#element.dataset.tone = tone;
  }

  /**
   * Shows an error, unless it only says that a request was called off.
   * @param {unknown} error
   */
  fail(error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    this.say(error instanceof Error ? error.message : String(error), "bad");
  }
}
