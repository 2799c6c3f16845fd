// The machine's equations, to step through to their echelon form.

import { enable, iconButton, statusLine } from "../../../_show/web/controls.js";
import { card, fill, html } from "../../../_show/web/dom.js";
import { variable, written } from "./algebra.js";

/** @import { Step } from "./algebra.js" */

/** @param {Step[]} steps */
export function eliminationCard(steps) {
  const last = steps.length - 1;
  const [table, place, status] = [html("table", "matrix"), html("span", "note"), statusLine()];
  let at = 0;
  const back = [
    iconButton("first", "The first equations", () => show(0)),
    iconButton("back", "Previous step", () => show(at - 1)),
  ];
  const forward = [
    iconButton("next", "Next step", () => show(at + 1)),
    iconButton("last", "The echelon form", () => show(last)),
  ];

  function show(/** @type {number} */ step) {
    at = step;
    fill(table, ...rows(steps[at]));
    fill(place, `${at} of ${last}`);
    status.say(steps[at].words + (at === last ? " That is the echelon form." : ""));
    for (const node of back) enable(node, at > 0);
    for (const node of forward) enable(node, at < last);
  }

  show(0);
  const tools = [place, ...back, ...forward];
  return card("elimination", "Eliminate", tools, status.node, html("div", "scroller", table));
}

/** @param {Step} step */
function rows({ matrix, pivots, column, changed }) {
  const buttons = [...matrix[0].keys()].slice(0, -1);
  const isFree = (/** @type {number} */ at) =>
    !pivots.includes(at) && (at < column || (at === column && !changed.length));
  const names = buttons.map((at) => html("th", isFree(at) ? "free" : "", variable(at)));
  const head = html("tr", {}, html("th", {}, "row"), ...names, html("th", {}, "="));
  const body = matrix.map((entries, at) => {
    const cells = entries.map((entry, to) => {
      const kinds = [pivots[at] === to && "pivot", to === column && "active", !entry[0] && "zero"];
      const text = entry[0] || to === buttons.length ? written(entry) : "\u00b7";
      return html("td", kinds.filter(Boolean).join(" "), text);
    });
    return html("tr", changed.includes(at) ? "changed" : "", html("th", {}, `${at}`), ...cells);
  });
  return [head, ...body];
}
