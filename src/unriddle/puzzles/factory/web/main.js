// The factory's page: a list of machines, and the cards of the one that is picked.

import { isRevealed } from "../../../_show/web/answers.js";
import { card, fill, html } from "../../../_show/web/dom.js";
import { picker } from "../../../_show/web/picker.js";
import { start } from "../../../_show/web/shell.js";
import { eliminate } from "./algebra.js";
import { machineCard } from "./console.js";
import { eliminationCard } from "./elimination.js";
import { coveredFreedomCard } from "./freedom.js";
import { fewest } from "./rules.js";

/** @import { Column } from "../../../_show/web/picker.js" */
/** @import { Machine } from "./rules.js" */

start((/** @type {{machines: Machine[], picked: number}} */ { machines, picked }) => {
  const cards = html("div", "cards");
  /** @type {Set<Machine>[]} for each part, the machines whose answer the reader has met */
  const met = [new Set(), new Set()];
  /** @type {Map<Machine, Node[]>} kept, with all that the reader has done in them */
  const visited = new Map();
  let chosenPart = 0;

  /** @type {(part: number) => Column<Machine>} */
  const answerColumn = (part) => {
    const known = (/** @type {Machine} */ each) => isRevealed() || met[part].has(each);
    const word = (/** @type {Machine} */ { parts }) =>
      `${fewest(parts[part]) ?? (parts[part].status === "unknown" ? "unknown" : "none")}` +
      (parts[part].status === "unproved" ? "?" : "");
    return {
      title: `Part ${part + 1}`,
      key: (each) => (known(each) ? (fewest(each.parts[part]) ?? -1) : -1),
      text: (each) => (known(each) ? word(each) : "\u00b7"),
    };
  };
  /** @type {Column<Machine>[]} */
  const columns = [
    { title: "Line", key: (each) => each.line },
    { title: "Buttons", key: (each) => each.buttons.length },
    { title: "Counters", key: (each) => each.targets.length },
    { title: "Free", key: (each) => each.spans.length },
    answerColumn(0),
    answerColumn(1),
  ];
  const list = picker("Machines", machines, columns, machines[picked], pick);
  document.addEventListener("reveal", () => list.refresh());

  function cardsOf(/** @type {Machine} */ machine) {
    const { node, load } = machineCard(machine, chosenPart, {
      chose(part) {
        chosenPart = part;
      },
      learnt(part) {
        met[part].add(machine);
        list.refresh([machine]);
      },
    });
    const steps = eliminate(machine);
    return [
      node,
      eliminationCard(steps),
      coveredFreedomCard(machine, steps[steps.length - 1], load),
    ];
  }

  function pick(/** @type {Machine} */ machine) {
    const own = visited.get(machine) ?? cardsOf(machine);
    visited.set(machine, own);
    fill(cards, ...own);
  }

  pick(machines[picked]);
  return [card("machines", "Pick a machine", [], list.node), cards];
});
