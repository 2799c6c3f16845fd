// Change the picked cell's starting energy, and take the edited grid away as an input.

import { button, enable, iconButton } from "../../../_show/web/controls.js";
import { bringIntoView, fill, html, row } from "../../../_show/web/dom.js";
import { numberField } from "../../../_show/web/fields.js";
import { counted, range } from "../../../_show/web/numbers.js";

/** @import { Playback } from "./playback.js" */
/** @import { Rules } from "./rules.js" */

/**
 * Return the cells as the command reads them: rows of digits or, failing that, nested lists.
 * @param {ArrayLike<number>} cells
 * @param {Rules} rules
 */
export function asInput(cells, { shape, base }) {
  /** @type {(some: number[], count: number) => number[][]} */
  const cut = (some, count) =>
    range(count).map((at) =>
      some.slice((at * some.length) / count, ((at + 1) * some.length) / count),
    );
  /** @type {(some: number[], sides: number[]) => string} */
  const nested = (some, [side, ...inner]) =>
    `[${
      inner.length
        ? cut(some, side)
            .map((part) => nested(part, inner))
            .join(",\n")
        : some.join(", ")
    }]`;
  const all = Array.from(cells);
  if (shape.length !== 2 || base > 10) return `${nested(all, shape)}\n`;
  return cut(all, shape[0])
    .map((digits) => `${digits.join("")}\n`)
    .join("");
}

/** Return the picked cell's place, as in "(0, 3)". */
export function positionOf(/** @type {Playback} */ { picked, given }) {
  let rest = picked;
  const position = given.rules.shape.toReversed().map((side) => {
    const at = rest % side;
    rest = (rest - at) / side;
    return at;
  });
  return `(${position.reverse().join(", ")})`;
}

export function editedCells(/** @type {Playback} */ { timeline, given, isEdited }) {
  return isEdited
    ? [...given.start.keys()].filter((at) => timeline.start[at] !== given.start[at])
    : [];
}

/**
 * @param {Playback} playback
 * @param {string} options those that the command needs for this grid
 */
export function editorView(playback, options) {
  const { rules } = playback.given;
  const level = () => playback.timeline.start[playback.picked];
  const typed = numberField("Starts at", [0n, BigInt(rules.base - 1)], (to) =>
    playback.edit(Number(to)),
  );
  const less = iconButton("minus", "Start lower", () => playback.edit(level() - 1));
  const more = iconButton("plus", "Start higher", () => playback.edit(level() + 1));
  const restore = button("Undo the edits", () => playback.restore());
  const [name, changes, outcome] = [
    html("b"),
    html("p", "note"),
    html("p", { class: "note", role: "status" }),
  ];
  const text = html("textarea", { readonly: true, rows: 5, "aria-label": "The grid as an input" });
  const copied = html("div", { class: "copied", hidden: true }, outcome, text);
  let copiedFrom = playback.timeline;

  /** The text is shown as well, since a frame or a mail program may refuse the clipboard. */
  async function copy() {
    copiedFrom = playback.timeline;
    text.value = asInput(copiedFrom.start, rules);
    const advice = options && ` Solve it with ${options}.`;
    fill(outcome, `Copy it from here.${advice}`);
    copied.hidden = false;
    bringIntoView(copied);
    try {
      await navigator.clipboard.writeText(text.value);
      fill(outcome, `Copied.${advice}`);
    } catch {
      text.select();
    }
  }

  const cell = html("div", "row picked", name, typed.node, row(less, more));
  return {
    node: html(
      "div",
      "editor",
      cell,
      row(restore, button("Copy as an input", copy)),
      changes,
      copied,
    ),
    show() {
      fill(name, `Cell ${positionOf(playback)}`);
      typed.show(`${level()}`);
      enable(less, level() > 0);
      enable(more, level() < rules.base - 1);
      enable(restore, playback.isEdited);
      changes.hidden = !playback.isEdited;
      fill(
        changes,
        `Edited, and marked with a dot: ${counted(editedCells(playback).length, "cell")}.`,
      );
      copied.hidden ||= copiedFrom !== playback.timeline;
    },
  };
}
