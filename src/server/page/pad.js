// The buttons that write digits on a touch screen.

import { make } from "./dom.js";
import { spell } from "./symbols.js";

const MOST_IN_A_ROW = 10;

/**
 * Fills `pad` with a button for each digit, and one that erases.
 * @param {HTMLElement} pad
 * @param {number} side
 * @param {string | undefined} symbols
 * @param {(digit: number) => void} write
 */
export function fillPad(pad, side, symbols, write) {
  const digits = Array.from({ length: side }, (_, index) => index + 1);
  const buttons = [...digits, 0].map((digit) => {
    const button = digit ? make("button", "", spell(digit, symbols)) : make("button", "erase", "⌫");
    if (!digit) button.ariaLabel = button.title = "Erase";
    button.addEventListener("click", () => write(digit));
    // A click leaves the focus on the grid.
    button.addEventListener("mousedown", (event) => event.preventDefault());
    return button;
  });
  const rows = Math.ceil(buttons.length / MOST_IN_A_ROW);
  pad.style.setProperty("--across", String(Math.ceil(buttons.length / rows)));
  pad.replaceChildren(...buttons);
}

/**
 * Dims the digits that the grid has as often as it needs them. They can still be written.
 * @param {HTMLElement} pad
 * @param {number[]} cells
 * @param {number} side
 */
export function dimUsedUp(pad, cells, side) {
  for (const [index, button] of [...pad.children].entries()) {
    button.classList.toggle("used-up", cells.filter((digit) => digit === index + 1).length >= side);
  }
}
