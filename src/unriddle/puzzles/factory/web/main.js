// The factory's page: a list of machines, and the cards of the one that is picked.

import { card, fill, html } from "../../../_show/web/dom.js";
import { picker } from "../../../_show/web/picker.js";
import { isRevealed, start } from "../../../_show/web/shell.js";
import { eliminate } from "./algebra.js";
import { machineCard } from "./console.js";
import { eliminationCard } from "./elimination.js";
import { coverCard, freedomCard } from "./freedom.js";
import { fewest } from "./rules.js";

/** @import { Column } from "../../../_show/web/picker.js" */
/** @import { Machine } from "./rules.js" */

start((/** @type {{machines: Machine[], picked: number}} */ { machines, picked }) => {
  const desk = html("div", "desk");
  /** @type {Set<Machine>[]} */
  const mastered = [new Set(), new Set()];
  /** @type {ReturnType<typeof machineCard> | undefined} */
  let current;
  let uncovered = false;

  /** @type {(part: number) => Column<Machine>} */
  const answerColumn = (part) => {
    const known = (/** @type {Machine} */ each) => isRevealed() || mastered[part].has(each);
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

  function pick(/** @type {Machine} */ machine) {
    current = machineCard(machine, current?.part() ?? 0, (part, presses) => {
      if (presses === fewest(machine.parts[part])) mastered[part].add(machine);
      list.refresh([machine]);
    });
    const steps = eliminate(machine);
    const { node, load } = current;
    const freedom = () => freedomCard(machine, steps[steps.length - 1], load);
    const cover = coverCard(() => {
      uncovered = true;
      const opened = freedom();
      cover.replaceWith(opened);
      opened.querySelector("button")?.focus();
    });
    fill(desk, node, eliminationCard(steps), uncovered || isRevealed() ? freedom() : cover);
  }

  pick(machines[picked]);
  return [card("machines", "Pick a machine", [], list.node), desk];
});
