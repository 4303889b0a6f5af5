// What a key means on a grid.

import { digitOf } from "./symbols.js";

/** On a side above 9, two keys this close in time make one number. */
const SECOND_KEY_MS = 1000;
/** Where digits are numbers, a letter is a quicker way to type 10 and above. */
const NUMBER_KEYS = "123456789ABCDEFGHIJKLMNOP";
const ERASERS = ["Backspace", "Delete", ".", "0"];

/**
 * Whether an event is meant for a field that takes text or choices.
 * @param {Event} event
 */
export function isForField({ target }) {
  return target instanceof Element && target.matches("input, select, textarea");
}

/**
 * Hands over the keys pressed while a panel shows, wherever the focus is but in a field.
 * @param {HTMLElement} panel
 * @param {(event: KeyboardEvent) => void} press
 */
export function onKey(panel, press) {
  document.addEventListener("keydown", (event) => {
    if (panel.hidden || event.defaultPrevented || event.altKey || isForField(event)) return;
    const inMessage = event.target instanceof Element && event.target.matches(".outcome");
    // These keys scroll a long message.
    if (inMessage && ["ArrowUp", "ArrowDown"].includes(event.key)) return;
    press(event);
  });
}

/**
 * Whether the keys are a usual way to undo or to redo.
 * @param {KeyboardEvent} event
 */
export function historyKey({ ctrlKey, metaKey, shiftKey, key }) {
  if (!ctrlKey && !metaKey) return undefined;
  return { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
}

/**
 * The cell that a key moves the cursor to, if it is such a key.
 * @param {string} key
 * @param {number} at
 * @param {number} side
 * @returns {number | undefined}
 */
export function destination(key, at, side) {
  const column = at % side;
  return {
    ArrowLeft: column > 0 ? at - 1 : at,
    ArrowRight: column < side - 1 ? at + 1 : at,
    ArrowUp: at >= side ? at - side : at,
    ArrowDown: at + side < side * side ? at + side : at,
    Home: at - column,
    End: at - column + side - 1,
  }[key];
}

/** Turns keys into digits. */
export class Typist {
  /** @type {{cell: number, digit: number, time: number} | undefined} */
  #first;

  /**
   * The digit that a key writes, 0 to erase, or nothing for any other key.
   * @param {KeyboardEvent} event
   * @param {number} cell
   * @param {number} side
   * @param {string} [symbols]
   */
  digit({ key, timeStamp: time }, cell, side, symbols) {
    const first = this.#first;
    this.#first = undefined;
    if (!symbols && /^\d$/.test(key)) {
      const follows = first?.cell === cell && time - first.time < SECOND_KEY_MS;
      const joined = follows ? 10 * first.digit + Number(key) : 0;
      if (joined > 9 && joined <= side) return joined;
      this.#first = { cell, digit: Number(key), time };
    }
    const digit = digitOf(key, symbols ?? NUMBER_KEYS.slice(0, side));
    if (digit > 0) return digit;
    return ERASERS.includes(key) ? 0 : undefined;
  }
}
