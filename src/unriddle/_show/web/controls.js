// Buttons and status lines, all of which work by keyboard.

import { fill, html, set, svg } from "./dom.js";

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  first: "M18 5l-7 7 7 7M6 5v14",
  last: "M6 5l7 7-7 7M18 5v14",
  plus: "M5 12h14M12 5v14",
  minus: "M5 12h14",
  left: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 010 11h-3",
  right: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 000 11h3",
  theme: "M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const attributes = { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * @param {string} label
 * @param {() => void} act
 * @param {string} look a class: "primary" or "quiet"
 */
export function button(label, act, look = "") {
  const node = html("button", { type: "button", class: `button ${look}` }, label);
  node.addEventListener("click", () => node.ariaDisabled === "true" || act());
  return node;
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => void} act
 */
export function iconButton(name, label, act) {
  return set(fill(button("", act, "square"), icon(name)), { "aria-label": label, title: label });
}

/**
 * Grey a button out. Unlike `disabled`, this lets it keep the keyboard's focus.
 * @param {HTMLElement} node
 * @param {unknown} enabled
 */
export function enable(node, enabled) {
  set(node, { "aria-disabled": !enabled });
}

/**
 * A few buttons, of which one is down.
 * @template T
 * @param {string} label
 * @param {[string, T][]} options
 * @param {T} chosen
 * @param {(value: T) => void} choose
 */
export function choice(label, options, chosen, choose) {
  const press = (/** @type {T} */ value) => {
    for (const [at, node] of buttons.entries()) {
      set(node, { "aria-pressed": options[at][1] === value });
    }
  };
  const buttons = options.map(([text, value]) =>
    button(text, () => {
      press(value);
      choose(value);
    }),
  );
  press(chosen);
  return html("div", { class: "choice", role: "group", "aria-label": label }, ...buttons);
}

/** A line that says what has just happened. Its tone shows in a sign as well as in colour. */
export function statusLine() {
  const node = html("p", { class: "status", role: "status" });
  return {
    node,
    /**
     * @param {string} text
     * @param {"plain" | "good" | "bad"} tone
     */
    say(text, tone = "plain") {
      if (node.textContent !== text) fill(node, text);
      node.dataset.tone = tone;
    },
  };
}

/**
 * Bind keys while the focus is on a node, which this makes focusable.
 * @param {HTMLElement | SVGElement} node
 * @param {Record<string, () => void>} actions by `KeyboardEvent.key`
 */
export function bindKeys(node, actions) {
  node.tabIndex = 0;
  node.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey } = /** @type {KeyboardEvent} */ (event);
    if (ctrlKey || metaKey || altKey || !Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]();
  });
}
