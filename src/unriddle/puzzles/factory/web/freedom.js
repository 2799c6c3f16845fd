// Move the free variables, and see which values leave every other one whole and not negative.

import { isRevealed } from "../../../_show/web/answers.js";
import { drawAxes } from "../../../_show/web/axes.js";
import { button, enable, statusLine } from "../../../_show/web/controls.js";
import { card, fill, html, legend } from "../../../_show/web/dom.js";
import { numberField } from "../../../_show/web/fields.js";
import { clamp, counted, range, sum } from "../../../_show/web/numbers.js";
import { bindPointer, colour, dot, surface } from "../../../_show/web/surface.js";
import { flaw, solutions, variable, written } from "./algebra.js";

/** @import { Frame } from "../../../_show/web/axes.js" */
/** @import { Step } from "./algebra.js" */
/** @import { Machine } from "./rules.js" */
/** @typedef {[low: bigint, high: bigint]} Bounds */

const MAPPED = [40n, 24n]; // values across and up
const NOTCHES = 1000n;
const TITLE = "Move the free variables";

/** @typedef {(machine: Machine, echelon: Step, press: (presses: bigint[]) => void) => HTMLElement} Card */

/** @type {Card} Covered until it is asked for, since it can give part 2 away. */
export const coveredFreedomCard = (machine, echelon, press) => {
  const words =
    "Elimination may leave a few buttons free. Choose their presses, and the equations fix all " +
    "the rest. This can give part 2 away.";
  const uncover = () => cover.parentNode && fill(slot, freedomCard(machine, echelon, press));
  const ask = () => {
    uncover();
    slot.querySelector("button")?.focus();
  };
  const notice = html("div", "cover", html("p", {}, words), button("Try them", ask, "primary"));
  const cover = card("freedom", TITLE, [], notice);
  const slot = html("div", "cards", cover);
  if (isRevealed()) uncover();
  else document.addEventListener("reveal", uncover);
  return slot;
};

/** @type {Card} */
function freedomCard(machine, echelon, press) {
  const { free, contradictory, at } = solutions(echelon);
  const status = statusLine();
  if (contradictory) {
    status.say("Elimination leaves a row with no x and a target, so nothing solves this.", "bad");
    return card("freedom", TITLE, [], status.node);
  }
  const bounds = machine.spans.map((span) => /** @type {Bounds} */ (span.map(BigInt)));
  const values = bounds.map(([low]) => low);
  const chips = html("div", "chips");
  const use = button("Press these", () => press(at(values).map(([top]) => top)));
  const sliders = free.map((each, place) => {
    const move = (/** @type {bigint} */ value) => {
      values[place] = value;
      show();
    };
    const refused = () => {
      status.say(`${variable(each)} counts presses, so it is whole and not negative.`, "bad");
      fill(chips);
      enable(use, false);
    };
    return slider(variable(each), bounds[place], move, refused);
  });
  const map = free.length ? mapOf(free, bounds, values, at, show) : undefined;

  function show() {
    const presses = at(values);
    for (const [place, each] of sliders.entries()) each.show(values[place]);
    const chip = (/** @type {number} */ x) =>
      html("span", flaw([presses[x]]) ?? "", `${variable(x)} = ${written(presses[x])}`);
    fill(chips, ...echelon.pivots.map(chip));
    const fault = flaw(presses);
    const culprit = variable(presses.findIndex((each) => flaw([each]) === fault));
    const total = counted(sum(presses.map(([top]) => top)), "press", "presses");
    if (fault) status.say(`${culprit} is ${fault === "fraction" ? "a fraction" : fault}.`, "bad");
    else status.say(`All are whole, and none is negative: ${total}.`, "good");
    enable(use, !fault);
    map?.redraw();
  }

  show();
  const key = { "a solution": "blue", "a fraction": "amber", "a negative": "faint" };
  const parts = map
    ? [...sliders.map((each) => each.node), map.node, legend(key), status.node]
    : [
        html("p", "note", "This machine has none: its equations have just one solution."),
        status.node,
      ];
  return card("freedom", TITLE, [use], ...parts, chips);
}

/**
 * @param {string} name
 * @param {Bounds} bounds
 * @param {(value: bigint) => void} move
 * @param {() => void} refused
 */
function slider(name, [low, high], move, refused) {
  const notches = clamp(high - low, 0n, NOTCHES);
  const input = html("input", { type: "range", max: `${notches}`, "aria-label": `Slide ${name}` });
  input.addEventListener("input", () => move(low + (BigInt(input.value) * (high - low)) / notches));
  const typed = numberField(name, [0n], move, refused);
  return {
    node: html("div", { class: "slider", "--digits": `${high}`.length }, typed.node, input),
    /** @param {bigint} value */
    show(value) {
      typed.show(`${value}`);
      input.value = `${notches && ((value - low) * notches + high - low - 1n) / (high - low)}`;
      input.ariaValueText = `${value}`;
    },
  };
}

/**
 * A dot for each value of the first two free variables near their own, with the others held.
 * @param {number[]} free
 * @param {Bounds[]} bounds
 * @param {bigint[]} values which a tap changes
 * @param {ReturnType<typeof solutions>["at"]} pressesAt
 * @param {() => void} moved
 */
function mapOf(free, bounds, values, pressesAt, moved) {
  const windowOf = (/** @type {number} */ place) => {
    if (place >= free.length) return { first: 0n, count: 1, here: 0 };
    const [[low, high], most, value] = [bounds[place], MAPPED[place], values[place]];
    const count = clamp(high - low + 3n, 1n, most); // a little past the last solution
    const wanted = value >= low && value < low + count ? low : value - count / 2n;
    const first = wanted < 0n ? 0n : wanted;
    return { first, count: Number(count), here: Number(value - first) };
  };
  /** @type {Frame} */
  let frame;
  const names = free.slice(0, 2).map(variable);
  const label = `The solutions among the values of ${names.join(" and ")}`;
  const map = surface(names.length > 1 ? "map" : "map flat", label, (pen, width, height) => {
    const [across, up] = [windowOf(0), windowOf(1)];
    /** @type {(place: number, seen: typeof up) => import("../../../_show/web/axes.js").Axis} */
    const axis = (place, { first, count, here }) => ({
      span: [-0.5, count - 0.5],
      word(at) {
        const name = names[place];
        if (!name) return "";
        // Long labels would leave no room, so they count from the chosen value.
        if (first > 1e6) return `${name}${at < here ? "\u2212" : "+"}${Math.abs(at - here)}`;
        return `${at ? "" : `${name}=`}${first + BigInt(at)}`;
      },
    });
    frame = drawAxes(pen, width, height, axis(0, across), axis(1, up));
    const gap = Math.min(frame.x(1) - frame.x(0), frame.y(0) - frame.y(1), 20);
    for (const x of range(across.count)) {
      for (const y of range(up.count)) {
        const tried = [across.first + BigInt(x), up.first + BigInt(y), ...values.slice(2)];
        const fault = flaw(pressesAt(tried));
        const ink = colour(fault === "negative" ? "faint" : fault ? "amber" : "blue");
        const radius = fault === "negative" ? 1 : gap * (fault ? 0.18 : 0.38);
        dot(pen, frame.x(x), frame.y(y), radius, ink);
      }
    }
    pen.beginPath();
    pen.arc(frame.x(across.here), frame.y(up.here), gap / 2 + 2, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: colour("ink"), lineWidth: 2 }).stroke();
  });
  bindPointer(map.node, {
    tap(x, y) {
      for (const [place, at] of [frame.valueX(x), frame.valueY(y)]
        .slice(0, free.length)
        .entries()) {
        const { first, count } = windowOf(place);
        values[place] = first + BigInt(clamp(Math.round(at), 0, count - 1));
      }
      moved();
    },
  });
  return map;
}
