// The hints, and the answers that stay hidden until the reader asks twice.

import { button, enable, iconButton } from "./controls.js";
import { bringIntoView, card, fill, html, row, set } from "./dom.js";

/** @typedef {[title: string, text: string]} Hint */

const answers = html("div", { class: "answers", "aria-live": "polite", tabindex: -1 });
let revealed = false;
/** @type {string[]} */
let ofInput = [];
/** @type {string[] | undefined} */
let ofEdit;

/** Return whether the reader has asked for the answers. The event "reveal" says when. */
export function isRevealed() {
  return revealed;
}

/**
 * Give the answers for the input as the reader has edited it.
 * @param {string[] | undefined} lines or undefined, to go back to the input's own
 */
export function setEditedAnswers(lines) {
  if (`${lines}` === `${ofEdit}`) return; // or a screen reader would say them again
  ofEdit = lines;
  writeAnswers();
}

function writeAnswers() {
  if (revealed) fill(answers, ...(ofEdit ?? ofInput).map((line) => html("p", {}, line)));
}

/** A narrow screen has room for one hint at a time, so the buttons never have to move. */
export function hintsCard(/** @type {Hint[]} */ hints) {
  const items = hints.map(([title, text]) =>
    html("li", {}, html("h3", {}, title), html("p", {}, text)),
  );
  const list = html("ol", { "aria-live": "polite" }, ...items);
  const back = iconButton("back", "Previous hint", () => open(current - 1));
  const next = button("Show a hint", () => open(current + 1), "primary");
  let current = -1;

  function open(/** @type {number} */ at) {
    current = at;
    items[at].classList.add("open");
    fill(next, "Next hint");
    mark();
    bringIntoView(items[at]);
  }

  function mark() {
    for (const [at, item] of items.entries()) {
      item.classList.toggle("current", at === Math.max(0, current));
    }
    enable(back, current > 0);
    enable(next, current < hints.length - 1);
  }

  mark();
  return card("hints", "Hints", [back, next], list);
}

/** A second tap or Enter on the first button only takes the question back. */
export function answersCard(/** @type {string[]} */ lines) {
  ofInput = lines;
  const ask = button("", () => offer(confirm.hidden));
  const confirm = button("Yes, show them", reveal, "primary");
  const buttons = row(ask, confirm);

  function offer(/** @type {boolean} */ asking) {
    confirm.hidden = !asking;
    set(fill(ask, asking ? "Not yet" : "Show the answers"), { "aria-expanded": asking });
  }

  function reveal() {
    revealed = true;
    document.dispatchEvent(new Event("reveal"));
    writeAnswers();
    buttons.remove();
    answers.focus();
    bringIntoView(answers);
  }

  offer(false);
  return card("ending", "Answers", [], buttons, answers);
}
