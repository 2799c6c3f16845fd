// The machine itself: its lights and counters, over the buttons that are wired to them.

import { isRevealed } from "../../../_show/web/answers.js";
import { button, choice, enable, statusLine } from "../../../_show/web/controls.js";
import {
  bringIntoView,
  card,
  fill,
  html,
  row,
  set,
  wrapWhenTooWide,
} from "../../../_show/web/dom.js";
import { counted, grouped, sum } from "../../../_show/web/numbers.js";
import { variable } from "./algebra.js";
import { counters, faults, fewest } from "./rules.js";

/** @import { Machine } from "./rules.js" */

const pressCount = (/** @type {bigint} */ count) => counted(count, "press", "presses");

/**
 * @param {Machine} machine
 * @param {number} firstPart 0 for the lights, 1 for the counters
 * @param {{chose: (part: number) => void, learnt: (part: number) => void}} report that the reader
 *   chose a part, or found or asked for its answer
 */
export function machineCard(machine, firstPart, report) {
  const none = machine.buttons.map(() => 0n);
  const histories = [[none], [none]];
  const asked = [false, false];
  let part = machine.lights ? firstPart : 1;
  let stride = 1n;
  const now = () => histories[part][histories[part].length - 1];
  const become = (/** @type {bigint[]} */ presses) => {
    histories[part].push(presses);
    show();
  };

  const gauges = machine.targets.map((_, at) => gauge(machine, at));
  const keys = machine.buttons.map((wired, at) => {
    const count = html("b");
    const wires = machine.targets.map((_, to) => html("i", wired.includes(to) ? "wired" : ""));
    const name = html("span", "cap", variable(at), count);
    const title = `Wired to ${wired.join(", ")}`;
    const listed = html("span", "listed", wired.join(", "));
    const node = html("button", { type: "button", class: "key", title }, name, listed, ...wires);
    node.addEventListener("click", () => become(now().with(at, now()[at] + (part ? stride : 1n))));
    return { node, count };
  });
  const status = statusLine();
  const undo = button("Undo", () => {
    histories[part].pop();
    show();
  });
  const reset = button("Reset", () => become(none));
  const best = button("Show a best way", () => {
    const { presses } = machine.parts[part];
    asked[part] = true;
    report.learnt(part);
    if (presses) become(presses.map(BigInt));
    else show();
    bringIntoView(status.node);
  });
  const strides = choice("Presses a click", stridesFor(machine), stride, (chosen) => {
    stride = chosen;
  });
  const parts = html("div");
  const tally = html("div", "tally");
  const board = html(
    "div",
    { class: "board", "--positions": machine.targets.length },
    html("div", "gauges", tally, ...gauges.map((each) => each.node)),
    ...keys.map((each) => each.node),
  );
  const panel = html("div", "panel", board);
  const refit = wrapWhenTooWide(panel);

  function choosePart(/** @type {number} */ chosen) {
    part = chosen;
    report.chose(part);
    show();
  }

  function offerParts() {
    /** @type {[string, number][]} */
    const both = [
      ["Part 1: lights", 0],
      ["Part 2: counters", 1],
    ];
    fill(parts, choice("Goal", both.slice(machine.lights ? 0 : 1), part, choosePart));
  }

  function show() {
    const presses = now();
    const { wrong } = faults(machine, part, presses);
    for (const [at, count] of counters(machine, presses).entries()) gauges[at].show(count);
    for (const [at, { count }] of keys.entries()) {
      fill(count, presses[at] ? `\u00d7${presses[at]}` : "");
    }
    const total = sum(presses);
    fill(tally, html("b", {}, grouped(total)), total === 1n ? "press" : "presses");
    set(board, { "data-goal": part ? "counters" : "lights" });
    strides.classList.toggle("idle", !part);
    enable(undo, histories[part].length > 1);
    enable(reset, total);
    const told = asked[part] || isRevealed();
    enable(best, !told || machine.parts[part].presses);
    status.say(...verdict(machine, part, presses, told));
    refit();
    if (!wrong.length && total === fewest(machine.parts[part])) report.learnt(part);
  }

  document.addEventListener("reveal", show);
  offerParts();
  show();
  const tools = set(row(row(undo, reset, best), strides), { class: "row spread" });
  const title = `The machine on line ${machine.line}`;
  return {
    node: card("machine", title, [parts], panel, tools, status.node),
    /** @param {bigint[]} presses for part 2 */
    load(presses) {
      part = 1;
      offerParts();
      become(presses);
      undo.focus({ preventScroll: true });
      bringIntoView(status.node);
    },
  };
}

/** @returns {[string, bigint][]} */
function stridesFor(/** @type {Machine} */ machine) {
  const digits = Math.max(...machine.targets.map((target) => target.length));
  const powers = new Set([0, 1, Math.max(1, digits >> 1), Math.max(1, digits - 1)]);
  return [...powers].map((n) => [n < 4 ? `\u00d7${10 ** n}` : `\u00d71e${n}`, 10n ** BigInt(n)]);
}

/**
 * @param {Machine} machine
 * @param {number} at
 */
function gauge(machine, at) {
  const target = BigInt(machine.targets[at]);
  const wanted = machine.lights?.[at];
  const [lamp, count] = [html("i", { role: "img" }), html("b")];
  const tank = html("div", "tank");
  const counter = html("div", "counter", tank, count, html("span", {}, `${target}`));
  const node = html("div", "gauge", html("span", {}, `${at}`), machine.lights && lamp, counter);
  return {
    node,
    /** @param {bigint} value */
    show(value) {
      const on = value % 2n === 1n;
      set(lamp, {
        class: `lamp ${on ? "on" : ""} ${wanted ? "wanted" : ""}`,
        "aria-label": `Light ${at} is ${on ? "on" : "off"}, and must be ${wanted ? "on" : "off"}`,
      });
      const state = ["under", "met", "over"][Number(value >= target) + Number(value > target)];
      set(counter, { "data-state": state });
      set(tank, { "--level": value >= target ? 1 : Number((1000n * value) / target) / 1000 });
      fill(count, `${value}`);
    },
  };
}

/**
 * @param {Machine} machine
 * @param {number} part
 * @param {bigint[]} presses
 * @param {boolean} told whether the reader has asked for the answer
 * @returns {[string, "plain" | "good" | "bad"]}
 */
function verdict(machine, part, presses, told) {
  const { wrong, overshot } = faults(machine, part, presses);
  const { status, reason } = machine.parts[part];
  if (told && status === "impossible") return [`This cannot be done: ${reason}.`, "bad"];
  if (overshot.length) {
    const [at] = overshot;
    const excess = counters(machine, presses)[at] - BigInt(machine.targets[at]);
    const others = overshot.length > 1 ? `, with ${counted(overshot.length - 1, "other")}` : "";
    return [
      `Counter ${at} is overshot by ${excess}${others}. Counters never fall, so undo.`,
      "bad",
    ];
  }
  if (wrong.length) {
    const left = part
      ? `Fill each counter to the number under it. ${wrong.length} to go.`
      : `Light the ringed lamps and no others. ${counted(wrong.length, "is", "are")} wrong.`;
    return [told && status === "unknown" ? `No way is known: ${reason}. ${left}` : left, "plain"];
  }
  const [total, least] = [sum(presses), fewest(machine.parts[part])];
  const done = `Reached in ${pressCount(total)}`;
  if (least === undefined) return [`${done}. The least is unknown: ${reason}.`, "good"];
  if (status !== "solved") return [`${done}. The solver found ${least}, unproved.`, "good"];
  const more = `${done}: ${grouped(total - least)} more than the least.`;
  return [total === least ? `${done}, and no fewer will do.` : more, "good"];
}
