// The marbles page: a list of cases, and the cards of the one that is picked.

import { isRevealed } from "../../../_show/web/answers.js";
import { card, fill, html } from "../../../_show/web/dom.js";
import { sum } from "../../../_show/web/numbers.js";
import { picker } from "../../../_show/web/picker.js";
import { start } from "../../../_show/web/shell.js";
import { gameCard } from "./game.js";
import { graphCard } from "./graph.js";

/** @import { Column } from "../../../_show/web/picker.js" */
/** @import { Case } from "./game.js" */

start((/** @type {{cases: Case[], picked: number}} */ { cases, picked }) => {
  const cards = html("div", "cards");
  /** @type {Set<Case>} those whose answer the reader has met */
  const met = new Set();
  /** @type {Map<Case, ReturnType<typeof cardsOf>>} kept, with all that the reader has done in them */
  const visited = new Map();

  const known = (/** @type {Case} */ each) => isRevealed() || met.has(each);
  const fewest = (/** @type {Case} */ { status, path }) =>
    status === "impossible" ? "none" : `${path.length - 1}${status === "solved" ? "" : "?"}`;
  /** @type {Column<Case>[]} */
  const columns = [
    { title: "Line", key: (each) => each.line },
    {
      title: "Baskets",
      key: (each) => sum(each.path[0].map(BigInt)),
      text: (each) => each.path[0].join("\u2002"),
    },
    {
      title: "Fewest moves",
      key: (each) => (known(each) && each.status !== "impossible" ? each.path.length : -1),
      text: (each) => (known(each) ? fewest(each) : "\u00b7"),
    },
  ];
  const list = picker("Cases", cases, columns, cases[picked], pick);
  document.addEventListener("reveal", () => list.refresh());

  function cardsOf(/** @type {Case} */ solved) {
    const graph = graphCard(solved.path.map((state) => state.map(BigInt)));
    const game = gameCard(solved, graph.mark, () => {
      met.add(solved);
      list.refresh([solved]);
    });
    return { game, graph };
  }

  function pick(/** @type {Case} */ solved) {
    for (const { graph } of visited.values()) graph.stop();
    const own = visited.get(solved) ?? cardsOf(solved);
    visited.set(solved, own);
    fill(cards, own.game, own.graph.node);
  }

  pick(cases[picked]);
  return [card("cases", "Pick a case", [], list.node), cards];
});
