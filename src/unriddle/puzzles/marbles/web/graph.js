// Breadth-first search spreading over the states, a band for each move.

import { button, enable, statusLine } from "../../../_show/web/controls.js";
import { bringIntoView, card, html, legend, set, svg } from "../../../_show/web/dom.js";
import { player } from "../../../_show/web/motion.js";
import { counted } from "../../../_show/web/numbers.js";
import { isEqual, nameOf, spread, successors, trail } from "./rules.js";

/** @import { Baskets, Found } from "./rules.js" */

const MOST_STATES = 300;
const MOST_ABREAST = 40;

/** Return the states at each depth, in the order found, and why the search ended. */
function search(/** @type {Baskets} */ start) {
  /** @type {Found[][]} */
  const levels = [];
  let count = 0;
  for (const found of spread(start)) {
    levels[found.depth] ??= [];
    const abreast = levels[found.depth].push(found);
    if (isEqual(found.baskets)) return { levels, end: "goal" };
    if (abreast >= MOST_ABREAST || ++count >= MOST_STATES) return { levels, end: "cut" };
  }
  return { levels, end: "exhausted" };
}

/** Return the moves that lead one level further out, by the places of their two states. */
function movesAmong(/** @type {Found[]} */ states) {
  const places = new Map(states.map((found, at) => [nameOf(found.baskets), at]));
  return states.flatMap(({ baskets, depth }, from) =>
    [...new Set(successors(baskets).map(nameOf))].flatMap((name) => {
      const to = places.get(name) ?? 0;
      return states[to].depth === depth + 1 ? [{ from, to }] : [];
    }),
  );
}

/**
 * The browser lays the states out as it does words, so they fit any width. The moves are then
 * drawn behind them.
 * @param {Found[][]} levels
 */
function graphView(levels) {
  const states = levels.flat();
  const moves = movesAmong(states);
  const labels = states.map((found) => html("span", "state", nameOf(found.baskets)));
  const bands = levels.map((level, depth) => {
    const title = html("small", {}, depth ? counted(depth, "move") : "start");
    return html("div", "band", title, ...level.map((found) => labels[states.indexOf(found)]));
  });
  const lines = { again: svg("path"), first: svg("path"), way: svg("path") };
  const behind = svg("svg", { "aria-hidden": true }, ...Object.values(lines));
  const node = html("div", "graph", behind, ...bands);
  let drawMoves = () => {};
  new ResizeObserver(() => drawMoves()).observe(node);

  function curve(/** @type {{from: number, to: number}} */ { from, to }) {
    const [a, b] = [labels[from], labels[to]];
    const [x0, x1] = [a, b].map((label) => label.offsetLeft + label.offsetWidth / 2);
    const [y0, y1] = [a.offsetTop + a.offsetHeight, b.offsetTop];
    return `M${x0} ${y0}C${x0} ${(y0 + y1) / 2} ${x1} ${(y0 + y1) / 2} ${x1} ${y1}`;
  }

  /** @type {(count: number, path: Found[], mine: string) => void} the first states */
  function show(count, path, mine) {
    for (const [at, label] of labels.entries()) {
      const [best, here] = [path.includes(states[at]), label.textContent === mine];
      for (const [kind, is] of Object.entries({ unseen: at >= count, best, here })) {
        label.classList.toggle(kind, is);
      }
    }
    for (const [depth, band] of bands.entries()) band.hidden = depth > states[count - 1].depth;
    const kindOf = (/** @type {typeof moves[0]} */ { from, to }) => {
      if (path.includes(states[from]) && path.includes(states[to])) return "way";
      return states[to].parent === states[from] ? "first" : "again";
    };
    drawMoves = () => {
      const curves = { again: "", first: "", way: "" };
      for (const move of moves) if (move.to < count) curves[kindOf(move)] += curve(move);
      for (const kind of /** @type {const} */ (["again", "first", "way"])) {
        set(lines[kind], { class: kind, d: curves[kind] || undefined });
      }
    };
    drawMoves();
  }

  return { node, labels, show };
}

/** @param {Baskets[]} best the solver's path */
export function graphCard(best) {
  const { levels, end } = search(best[0]);
  const states = levels.flat();
  const last = states[states.length - 1];
  // Of the shortest paths, mark the one that "Next best move" follows.
  const names = new Set(best.map(nameOf));
  const solvers = states.filter((found) => names.has(nameOf(found.baskets)));
  const shortest = best.length === levels.length ? solvers : trail(last);
  const path = end === "goal" ? shortest : [];
  const graph = graphView(levels);
  const [status, paper] = [statusLine(), html("div", "paper", graph.node)];
  let shown = 1;
  let begun = false; // a start with no moves is all the graph, and that is an answer
  let mine = "";

  function show() {
    const [done, newest] = [begun && shown === states.length, states[shown - 1]];
    graph.show(shown, done ? path : [], mine);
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
    [shown, begun] = [count, true];
    const more = show();
    const { offsetTop, offsetHeight } = graph.labels[shown - 1];
    paper.scrollTop = offsetTop + offsetHeight + 24 - paper.clientHeight;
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
    const { depth } = states[shown] ?? last;
    grow(states.findLastIndex((found) => found.depth === depth) + 1);
  });
  for (const each of [further, play.node])
    each.addEventListener("click", () => bringIntoView(paper));
  const key = legend({ "where you are": "amber", "a shortest path": "blue" });
  key.append("Baskets are in rising order. Moves that lead no further out are not drawn.");
  set(paper, { tabindex: 0, role: "group", "aria-label": "The state graph" });
  return {
    node: card("search", "Watch the search spread", [further, play.node], status.node, paper, key),
    stop: play.pause,
    /** @param {Baskets} baskets where the reader is */
    mark(baskets) {
      mine = nameOf(baskets);
      show();
    },
  };
}
