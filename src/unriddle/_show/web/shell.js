// What every page has: its data, the theme, and the hints that lead to the answers.

import { answersCard, hintsCard } from "./answers.js";
import { button } from "./controls.js";
import { fill, set } from "./dom.js";
import { themeButton } from "./theme.js";

/**
 * @typedef {object} Contents
 * @property {import("./answers.js").Hint[]} hints
 * @property {string[]} answers
 * @property {unknown} data the puzzle's own
 */

const find = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * Start the page.
 * @template Data
 * @param {(data: Data) => Node[]} build returns the puzzle's cards
 */
export function start(build) {
  /** @type {Contents} */
  const { hints, answers, data } = JSON.parse(find("#contents").textContent ?? "");
  const help = hintsCard(hints);
  const toHelp = button("Hints", () => {
    help.scrollIntoView();
    find(".hints .primary").focus();
  });
  find(".masthead").append(toHelp, themeButton());
  fill(find("main"), ...build(/** @type {Data} */ (data)), help, answersCard(answers));
  requestAnimationFrame(() => setTimeout(() => set(document.body, { "data-ready": true })));
}
