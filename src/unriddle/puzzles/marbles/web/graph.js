// Breadth-first search spreading over the states, a column for each move.

import { button, enable, statusLine } from "../../../_show/web/controls.js";
import { card, html, legend, set, svg } from "../../../_show/web/dom.js";
import { player } from "../../../_show/web/motion.js";
import { counted } from "../../../_show/web/numbers.js";
import { isEqual, nameOf, spread, successors, trail } from "./rules.js";

/** @import { Baskets, Found } from "./rules.js" */

const MOST_STATES = 300;
const MOST_ABREAST = 40;
const LONGEST_LABEL = 20; // characters

/** Return the states in the order found, and why the search ended. */
function search(/** @type {Baskets} */ start) {
  /** @type {Found[][]} */
  const columns = [];
  for (const found of spread(start)) {
    columns[found.depth] ??= [];
    const abreast = columns[found.depth].push(found);
    if (isEqual(found.baskets)) return { columns, end: "goal" };
    if (abreast >= MOST_ABREAST || columns.flat().length >= MOST_STATES)
      return { columns, end: "cut" };
  }
  return { columns, end: "exhausted" };
}

/**
 * @param {Found[][]} columns
 * @param {Found[]} path to mark
 */
function drawGraph(columns, path) {
  const states = columns.flat();
  const letters = Math.max(...states.map(({ baskets }) => nameOf(baskets).length));
  const wide = letters > LONGEST_LABEL ? 22 : 7 * letters + 18;
  const [across, down] = [Math.max(wide + 30, Math.min(170, 1130 / columns.length)), 29];
  const tall = Math.max(3, ...columns.map((column) => column.length));
  const [width, height] = [across * columns.length, down * tall + 34];
  const x = (/** @type {Found} */ { depth }) => across * (depth + 0.5);
  const y = (/** @type {Found} */ found) => {
    const column = columns[found.depth];
    return 34 + down * (column.indexOf(found) + (tall - column.length + 1) / 2);
  };
  const byName = new Map(states.map((found) => [nameOf(found.baskets), found]));
  const edge = (/** @type {Found} */ from, /** @type {Found} */ to) => {
    const [left, right] = [x(from) + wide / 2, x(to) - wide / 2];
    const bend = (left + right) / 2;
    const d = `M${left} ${y(from)}C${bend} ${y(from)} ${bend} ${y(to)} ${right} ${y(to)}`;
    if (path.includes(from) && path.includes(to)) return svg("path", { d, class: "way" });
    return svg("path", { d, class: to.parent === from ? "first" : "again" });
  };
  const groups = states.map((found) => {
    const name = nameOf(found.baskets);
    const leadsHere = (/** @type {Found} */ from) =>
      successors(from.baskets).some((each) => byName.get(nameOf(each)) === found);
    return svg(
      "g",
      {},
      ...(columns[found.depth - 1] ?? []).filter(leadsHere).map((from) => edge(from, found)),
      svg("title", {}, name),
      svg("rect", { x: x(found) - wide / 2, y: y(found) - 11, width: wide, height: 22, rx: 11 }),
      letters <= LONGEST_LABEL && svg("text", { x: x(found), y: y(found) }, name),
    );
  });
  const heads = columns.map(([found]) => {
    const words = found.depth ? counted(found.depth, "move") : "start";
    return svg("text", { class: "head", x: x(found), y: 12 }, wide > 22 ? words : `${found.depth}`);
  });
  const drawing = svg("svg", { class: "graph", width, height, "aria-hidden": true });
  drawing.append(...heads, ...groups);
  return { drawing, groups, heads, x };
}

/** @param {Baskets[]} best the solver's path */
export function graphCard(best) {
  const { columns, end } = search(best[0]);
  const states = columns.flat();
  const last = states[states.length - 1];
  // Of the shortest paths, mark the one that "Next best move" follows.
  const names = new Set(best.map(nameOf));
  const solvers = states.filter((found) => names.has(nameOf(found.baskets)));
  const shortest = best.length === columns.length ? solvers : trail(last);
  const path = end === "goal" ? shortest : [];
  const { drawing, groups, heads, x } = drawGraph(columns, path);
  const [status, scroller] = [statusLine(), html("div", "scroller paper", drawing)];
  let shown = 1;
  let mine = "";

  function show(count = shown) {
    shown = count;
    const [done, newest] = [shown === states.length, states[shown - 1]];
    for (const [at, group] of groups.entries()) {
      const here = nameOf(states[at].baskets) === mine;
      const kinds = { unseen: at >= shown, best: done && path.includes(states[at]), here };
      for (const [kind, is] of Object.entries(kinds)) group.classList.toggle(kind, is);
    }
    for (const [at, head] of heads.entries()) head.classList.toggle("unseen", at > newest.depth);
    const [seen, far] = [counted(shown, "state"), counted(newest.depth, "move")];
    if (done && end === "goal") status.say(`Equal baskets, after ${seen}: ${far} away.`, "good");
    else if (done && end === "exhausted") status.say(`That is all: ${seen}, none equal.`, "bad");
    else if (done) status.say(`The drawing stops at ${seen}, ${far} out. There are more.`);
    else if (shown > 1) status.say(`${seen} found, up to ${far} away.`);
    else status.say("Search tries every state one move away, then two, and so on.");
    enable(further, !done);
    return !done;
  }

  function grow(/** @type {number} */ count) {
    const more = show(count);
    scroller.scrollLeft = x(states[shown - 1]) + 90 - scroller.clientWidth;
    return more;
  }

  const pace = Math.max(4, states.length / 4);
  const play = player(
    "Search",
    () => pace,
    () => grow((shown % states.length) + 1),
  );
  const further = button("One move further", () => {
    play.pause();
    grow(states.findLastIndex((found) => found.depth === states[shown].depth) + 1);
  });
  const key = legend({ "where you are": "amber", "a shortest path": "blue" });
  key.append("Baskets are in rising order. Moves that lead no further out are not drawn.");
  set(scroller, { tabindex: 0, role: "group", "aria-label": "The state graph" });
  return {
    node: card("", "Watch the search spread", [further, play.node], status.node, scroller, key),
    stop: play.pause,
    /** @param {Baskets} baskets where the reader is */
    mark(baskets) {
      mine = nameOf(baskets);
      show();
    },
  };
}
