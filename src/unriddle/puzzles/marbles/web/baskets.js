// The baskets as buttons. Marbles that are few enough to draw fly from one to another.

import { fill, html, set } from "../../../_show/web/dom.js";
import { wantsStillness } from "../../../_show/web/motion.js";
import { range, sum } from "../../../_show/web/numbers.js";

/** @import { Baskets } from "./rules.js" */

const MOST_MARBLES = 200;

/**
 * @param {Baskets} start
 * @param {(basket: number) => void} pick
 */
export function basketsView(start, pick) {
  const total = sum(start);
  const drawn = total <= MOST_MARBLES;
  const baskets = start.map((count, at) => {
    const marbles = range(drawn ? Number(count) : 0).map(() => html("i", `from${at % 3}`));
    const [bowl, label] = [html("span", drawn ? "bowl" : "bowl level", ...marbles), html("b")];
    const node = html("button", { type: "button", class: "basket" }, bowl, label);
    node.addEventListener("click", () => pick(at));
    return { node, bowl, label };
  });
  const abreast = Math.max(3, Math.ceil(Math.sqrt(1.4 * Number(drawn ? total : 0))));
  const digits = `${total}`.length;
  const look = {
    class: "baskets",
    "--abreast": abreast,
    "--baskets": Math.min(digits > 8 ? 3 : 4, start.length),
    "--digits": digits,
  };
  const node = html("div", look, ...baskets.map((each) => each.node));

  function moveMarbles(/** @type {Baskets} */ state) {
    const spare = baskets.flatMap(({ bowl }, at) => [...bowl.children].slice(Number(state[at])));
    const flights = spare.map((marble) => ({ marble, from: marble.getBoundingClientRect() }));
    for (const [at, { bowl }] of baskets.entries()) {
      bowl.append(...spare.splice(0, Math.max(0, Number(state[at]) - bowl.children.length)));
    }
    if (wantsStillness()) return;
    for (const [order, { marble, from }] of flights.entries()) {
      const to = marble.getBoundingClientRect();
      const [x, y] = [from.x - to.x, from.y - to.y];
      const translate = [`${x}px ${y}px`, `${x / 2}px ${Math.min(0, y) - 70}px`, "0 0"];
      const delay = (200 * order) / flights.length;
      marble.animate(
        { translate },
        { duration: 420, delay, easing: "ease-out", fill: "backwards" },
      );
    }
  }

  return {
    node,
    /**
     * @param {Baskets} state
     * @param {number | undefined} held the basket picked first
     */
    show(state, held) {
      if (drawn) moveMarbles(state);
      for (const [at, { node, bowl, label }] of baskets.entries()) {
        fill(label, `${state[at]}`);
        if (!drawn) set(bowl, { "--level": Number((1000n * state[at]) / total) / 1000 });
        set(node, { "aria-pressed": at === held, "aria-label": `Basket ${at + 1}: ${state[at]}` });
      }
    },
  };
}
