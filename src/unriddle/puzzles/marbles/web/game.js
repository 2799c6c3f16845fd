// One case to play: moves, undo, and the next best move.

import { isRevealed } from "../../../_show/web/answers.js";
import { button, enable, statusLine } from "../../../_show/web/controls.js";
import { card, fill, html } from "../../../_show/web/dom.js";
import { inSlices } from "../../../_show/web/motion.js";
import { counted, gcd, grouped } from "../../../_show/web/numbers.js";
import { basketsView } from "./baskets.js";
import { isEqual, moved, nameOf, shortestPath, successors, whyImpossible } from "./rules.js";

/** @import { Baskets } from "./rules.js" */

/**
 * @typedef {object} Case the solver's answer
 * @property {number} line
 * @property {string[][]} path from the start; the start alone if it is impossible
 * @property {"solved" | "unproved" | "impossible"} status
 * @property {string | null} reason
 */

const MOST_SEARCHED = 100_000; // states, from one that is off the solver's path
const RECALLED = 7; // states in the trail

/**
 * @param {Case} solved
 * @param {(baskets: Baskets) => void} changed
 * @param {() => void} learnt is called when the reader finds the answer, or is told that there is none
 */
export function gameCard(solved, changed, learnt) {
  const best = solved.path.map((state) => state.map(BigInt));
  const history = [best[0]];
  const now = () => history[history.length - 1];
  /** @type {number | undefined} */
  let held;
  let stopSearch = () => {};
  let asked = false;
  const impossible = solved.status === "impossible";
  const [status, trail] = [statusLine(), html("ol", "trail")];
  const baskets = basketsView(best[0], pick);
  const undo = button("Undo", () => keep(history.length - 1));
  const reset = button("Reset", () => keep(1));
  const advise = button("Next best move", makeBestMove, "primary");

  function pick(/** @type {number} */ basket) {
    if (!now()[basket]) return status.say("An empty basket can neither double nor give.", "bad");
    if (held !== undefined && held !== basket) history.push(moved(now(), held, basket));
    held = held === undefined ? basket : undefined;
    show();
  }

  function keep(/** @type {number} */ states) {
    history.length = states;
    held = undefined;
    show();
  }

  function makeBestMove() {
    stopSearch();
    if (impossible) {
      asked = true;
      learnt();
      return keep(history.length);
    }
    const place = best.findIndex((state) => nameOf(state) === nameOf(now()));
    if (place >= 0) return follow(best.slice(place), solved.status === "solved");
    const searching = () => status.say("Searching\u2026");
    stopSearch = inSlices(shortestPath(now(), MOST_SEARCHED), follow, searching);
  }

  /** @type {(path: Baskets[] | undefined, proved?: boolean) => void} */
  function follow(path, proved = true) {
    if (!path) {
      const far = `The goal is not among the ${grouped(MOST_SEARCHED)} nearest states`;
      return status.say(`${far}. Undo to get back on the solver's path.`);
    }
    history.push(
      ...successors(now())
        .filter((to) => nameOf(to) === nameOf(path[1]))
        .slice(0, 1),
    );
    keep(history.length);
    if (isEqual(now())) return;
    status.say(
      proved ? "No move is better than that one." : "That is the solver's best, unproved.",
    );
  }

  function show() {
    stopSearch();
    baskets.show(now(), held);
    const entry = (/** @type {Baskets} */ state) =>
      html("li", {}, state.join(" "), html("small", {}, `gcd ${state.reduce(gcd)}`));
    fill(trail, history.length > RECALLED && html("li", {}, "\u2026"));
    trail.append(...history.slice(-RECALLED).map(entry));
    // Every state of an impossible case is a dead end, so to say so would give the answer away.
    const lost = !impossible || asked || isRevealed() ? whyImpossible(now()) : undefined;
    status.say(...verdict(solved, now(), history.length - 1, held, lost));
    enable(undo, history.length > 1);
    enable(reset, history.length > 1);
    enable(advise, !isEqual(now()) && !lost);
    changed(now());
    if (isEqual(now()) && history.length === best.length) learnt();
  }

  document.addEventListener("reveal", show);
  show();
  const title = `The case on line ${solved.line}`;
  return card("game", title, [undo, reset, advise], baskets.node, status.node, trail);
}

/**
 * @param {Case} solved
 * @param {Baskets} baskets
 * @param {number} moves
 * @param {number | undefined} held
 * @param {string | undefined} lost why no moves help, if the reader may know
 * @returns {[string, "plain" | "good" | "bad"]}
 */
function verdict({ path, status, reason }, baskets, moves, held, lost) {
  if (held !== undefined) return ["Now pick another. The smaller of the two will double.", "plain"];
  if (lost && status === "impossible") {
    const gcds = reason?.includes("gcd") ? " A move only keeps the gcd or doubles it." : "";
    return [`This case is impossible: ${reason}.${gcds}`, "bad"];
  }
  if (lost) return [`A dead end: ${lost}. Undo.`, "bad"];
  if (!isEqual(baskets)) return [`${counted(moves, "move")} so far. Pick two baskets.`, "plain"];
  const [done, least] = [`Equal in ${counted(moves, "move")}`, path.length - 1];
  if (status !== "solved") return [`${done}. The solver found ${least}, unproved.`, "good"];
  const more = `${done}: ${moves - least} more than the least.`;
  return [moves === least ? `${done}, and no fewer will do.` : more, "good"];
}
