// The tab list. The address's fragment names the open tab, so it survives a reload.

import { find } from "./dom.js";

/** @param {Record<string, () => unknown>} openers run once, when their tab is first shown */
export function setUpTabs(openers) {
  const names = Object.keys(openers);
  const unopened = new Set(names);
  const tab = (/** @type {string} */ name) => find(`tab-${name}`, HTMLElement);

  /** @param {string} wanted */
  function show(wanted) {
    const shown = names.includes(wanted) ? wanted : names[0];
    for (const name of names) {
      tab(name).ariaSelected = String(name === shown);
      tab(name).tabIndex = name === shown ? 0 : -1;
      find(name, HTMLElement).hidden = name !== shown;
    }
    if (unopened.delete(shown)) openers[shown]();
  }

  /** @param {string} name */
  function choose(name) {
    history.replaceState(null, "", `#/${name}`);
    show(name);
    tab(name).focus();
  }

  names.forEach((name, at) => {
    /** @type {Record<string, number>} */
    const moves = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 };
    tab(name).addEventListener("click", (event) => {
      choose(name);
      // After a pointer's click the arrow keys are for the grid, not for the tab list.
      if (event.detail > 0) tab(name).blur();
    });
    tab(name).addEventListener("keydown", (event) => {
      if (event.altKey || !(event.key in moves)) return;
      event.preventDefault();
      choose(names[(moves[event.key] + names.length) % names.length]);
    });
  });

  const follow = () => show(location.hash.replace("#/", ""));
  addEventListener("hashchange", follow);
  follow();
}
