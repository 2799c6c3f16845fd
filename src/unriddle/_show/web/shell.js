// What every page has: its data, the theme, and the hints that lead to the answers.

import { button, iconButton } from "./controls.js";
import { card, fill, html, set } from "./dom.js";

/**
 * @typedef {object} Contents
 * @property {[title: string, text: string][]} hints
 * @property {string[]} answers
 * @property {unknown} data the puzzle's own
 */

const find = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));

let revealed = false;

/** Return whether the reader has asked for the answers. The event "reveal" says when. */
export function isRevealed() {
  return revealed;
}

/**
 * Start the page.
 * @template Data
 * @param {(data: Data) => Node[]} build returns the puzzle's cards
 */
export function start(build) {
  /** @type {Contents} */
  const { hints, answers, data } = JSON.parse(find("#contents").textContent ?? "");
  const help = ladder(hints, answers);
  const toHelp = button("Hints", () => {
    help.scrollIntoView();
    help.querySelector("button")?.focus();
  });
  find(".masthead").append(toHelp, themeButton());
  fill(find("main"), ...build(/** @type {Data} */ (data)), help);
  requestAnimationFrame(() => setTimeout(() => set(document.body, { "data-ready": true })));
}

function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const apply = (/** @type {boolean} */ dark) => {
    dataset.theme = dark ? "dark" : "light";
    document.dispatchEvent(new Event("theme"));
  };
  system.addEventListener("change", () => apply(system.matches));
  apply(system.matches);
  return iconButton("theme", "Switch light and dark", () => apply(dataset.theme !== "dark"));
}

/**
 * @param {Contents["hints"]} hints
 * @param {string[]} answers
 */
function ladder(hints, answers) {
  const rungs = hints.map(([title]) => html("li", {}, html("h3", {}, title)));
  const outcome = html("div", { class: "answers", "aria-live": "polite", tabindex: -1 });
  let climbed = 0;

  function climb() {
    set(rungs[climbed], { class: "open" }).append(html("p", {}, hints[climbed][1]));
    climbed += 1;
    fill(next, "Next hint");
    if (climbed < hints.length) return;
    next.remove();
    reveal.classList.add("primary");
    reveal.focus();
  }

  function show() {
    revealed = true;
    fill(outcome, ...answers.map((line) => html("p", {}, line))).focus();
    reveal.remove();
    document.dispatchEvent(new Event("reveal"));
  }

  const next = button("Show a hint", climb, "primary");
  const reveal = button("Show the answers", show);
  const list = html("ol", { "aria-live": "polite" }, ...rungs);
  return card("hints", "Hints, then answers", [next, reveal], list, outcome);
}
