// Puts the service's pictures of a variant's rules on the page.

import { make } from "./dom.js";

/** @typedef {import("./api.js").Variant} Variant */

/**
 * @param {string} text an SVG document
 * @param {string} className
 */
function parsed(text, className) {
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  svg.setAttribute("class", className);
  svg.setAttribute("aria-hidden", "true");
  return svg;
}

/**
 * Replaces the pictures under and over the board in a frame.
 * @param {HTMLElement} frame
 * @param {number} side
 * @param {Variant} [variant]
 */
export function draw(frame, side, variant) {
  const sheet = frame.querySelector(".sheet");
  sheet?.querySelectorAll("svg").forEach((old) => old.remove());
  if (variant?.drawing) {
    sheet?.prepend(parsed(variant.drawing.under, "under"));
    sheet?.append(parsed(variant.drawing.over, "over"));
  }
  const margin = variant?.drawing?.margin ?? 0;
  frame.style.setProperty("--margin", `${(100 * margin) / (side + 2 * margin)}%`);
  frame.classList.toggle("drawn", variant !== undefined);
}

/**
 * The list of a variant's rules.
 * @param {Variant | undefined} variant
 * @param {(entry: import("./api.js").LegendEntry) => HTMLElement} [itemOf]
 */
export function legendOf(variant, itemOf = ({ text }) => make("li", "", text)) {
  return (variant?.drawing?.legend ?? []).map((entry) => {
    const item = itemOf(entry);
    if (entry.sample) item.prepend(parsed(entry.sample, "sample"));
    return item;
  });
}
