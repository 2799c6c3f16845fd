// Text fields. What is typed is entered by Enter, by leaving the field, or by a click elsewhere.
//
// The browser's own `change` event will not do. It comes as a mouse button goes down, so that what
// it redraws moves from under the click, and after a finger has already picked something else.
// Here the text is entered once a click has its target, and before that target hears of it.

import { bringIntoView, fill, html, set } from "./dom.js";
import { grouped, wholeNumber } from "./numbers.js";

/** @type {{input: HTMLInputElement, enter: () => void} | undefined} the field with new text */
let edited;
let pressing = false;

/** @param {EventTarget | null} current the node that the reader has moved to */
function enterIfLeft(current) {
  if (edited && edited.input !== current) edited.enter();
}

const first = { capture: true };
document.addEventListener("click", ({ target }) => enterIfLeft(target), first);
document.addEventListener("focusout", () => pressing || enterIfLeft(null));
document.addEventListener("mousedown", () => {
  pressing = true;
});
document.addEventListener("mouseup", () => {
  pressing = false;
  setTimeout(() => enterIfLeft(document.activeElement)); // a drag may end in no click
});

/**
 * A labelled text field.
 * @param {string} label
 * @param {(text: string) => string | undefined} take returns a complaint if the text will not do
 * @param {() => void} [refused] is called after a complaint
 */
export function field(label, take, refused) {
  const input = html("input", {
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const complaint = html("span", { class: "complaint", role: "alert" });
  let shown = "";

  /** @type {(text: string, problem?: string) => void} */
  function display(text, problem) {
    if (edited?.input === input) edited = undefined;
    if (input.value !== text) input.value = text;
    set(input, { "--letters": text.length });
    fill(complaint, problem);
    set(input, { "aria-invalid": Boolean(problem) });
  }

  function enter() {
    const text = input.value;
    display(text);
    const problem = take(text);
    if (!problem) return;
    display(text, problem);
    refused?.();
  }

  input.addEventListener("input", () => {
    enterIfLeft(input);
    edited = { input, enter };
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return;
    enter();
    if (complaint.textContent) bringIntoView(complaint);
  });
  return {
    node: html("div", "field", html("label", {}, html("span", {}, label), input), complaint),
    input,
    /** @param {string} text */
    show(text) {
      if (text === shown && edited?.input === input) return; // keep what is being typed
      shown = text;
      display(text);
    },
  };
}

/**
 * A field for a whole number. Typing replaces the number that is there.
 * @param {string} label
 * @param {[least: bigint, most?: bigint]} bounds
 * @param {(value: bigint) => string | undefined | void} take
 * @param {() => void} [refused]
 */
export function numberField(label, [least, most], take, refused) {
  const takeText = (/** @type {string} */ text) => {
    const value = wholeNumber(text);
    if (value !== undefined && value >= least && value <= (most ?? value)) {
      return take(value) ?? undefined;
    }
    const end = most === undefined ? "up" : `to ${grouped(most)}`;
    return `Type a whole number from ${grouped(least)} ${end}.`;
  };
  const made = field(label, takeText, refused);
  const { input } = made;
  input.inputMode = "numeric";
  input.addEventListener("pointerdown", () => {
    if (document.activeElement === input) return;
    input.addEventListener("click", () => input.select(), { once: true });
  });
  return made;
}
