// The marbles page: a list of cases, and the cards of the one that is picked.

import { card, fill, html } from "../../../_show/web/dom.js";
import { sum } from "../../../_show/web/numbers.js";
import { picker } from "../../../_show/web/picker.js";
import { isRevealed, start } from "../../../_show/web/shell.js";
import { gameCard } from "./game.js";
import { graphCard } from "./graph.js";
import { isEqual } from "./rules.js";

/** @import { Column } from "../../../_show/web/picker.js" */
/** @import { Case } from "./game.js" */

start((/** @type {{cases: Case[], picked: number}} */ { cases, picked }) => {
  const desk = html("div", "desk");
  /** @type {Set<Case>} */
  const mastered = new Set();
  /** @type {ReturnType<typeof graphCard> | undefined} */
  let graph;

  const known = (/** @type {Case} */ each) => isRevealed() || mastered.has(each);
  const fewest = (/** @type {Case} */ { status, path }) =>
    status === "impossible" ? "none" : `${path.length - 1}${status === "solved" ? "" : "?"}`;
  const shortened = (/** @type {string} */ text) =>
    text.length > 22 ? `${text.slice(0, 20)}\u2026` : text;
  /** @type {Column<Case>[]} */
  const columns = [
    { title: "Line", key: (each) => each.line },
    {
      title: "Baskets",
      key: (each) => sum(each.path[0].map(BigInt)),
      text: (each) => shortened(each.path[0].join("\u2002")),
    },
    {
      title: "Fewest moves",
      key: (each) => (known(each) && each.status !== "impossible" ? each.path.length : -1),
      text: (each) => (known(each) ? fewest(each) : "\u00b7"),
    },
  ];
  const list = picker("Cases", cases, columns, cases[picked], pick);
  document.addEventListener("reveal", () => list.refresh());

  function pick(/** @type {Case} */ solved) {
    graph?.stop();
    graph = graphCard(solved.path.map((state) => state.map(BigInt)));
    const game = gameCard(solved, (baskets, moves) => {
      graph?.mark(baskets);
      if (isEqual(baskets) && moves === solved.path.length - 1) mastered.add(solved);
      list.refresh([solved]);
    });
    fill(desk, game, graph.node);
  }

  pick(cases[picked]);
  return [card("cases", "Pick a case", [], list.node), desk];
});
