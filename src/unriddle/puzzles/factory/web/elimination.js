// The machine's equations, to step through to their echelon form. They are a matrix where that
// fits, and are otherwise written out, so that they can run on to more lines.

import { enable, iconButton, statusLine } from "../../../_show/web/controls.js";
import { card, fill, html, wrapWhenTooWide } from "../../../_show/web/dom.js";
import { variable, written } from "./algebra.js";

/** @import { Step } from "./algebra.js" */

/** @param {Step[]} steps */
export function eliminationCard(steps) {
  const last = steps.length - 1;
  const [body, list] = [html("tbody"), html("ol", "equations")];
  const table = html("table", "matrix", body, html("tfoot", {}, widestRow(steps)));
  const [place, status] = [html("span", "note"), statusLine()];
  const sheet = html("div", "sheet", table, list);
  wrapWhenTooWide(sheet);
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
    fill(body, ...rows(steps[at]));
    fill(list, ...equations(steps[at]));
    fill(place, `${at} of ${last}`);
    status.say(steps[at].words + (at === last ? " That is the echelon form." : ""));
    for (const node of back) enable(node, at > 0);
    for (const node of forward) enable(node, at < last);
  }

  show(0);
  return card("elimination", "Eliminate", [place, ...back, ...forward], status.node, sheet);
}

/** An unseen row with each column's longest entry, so that every step has the same widths. */
function widestRow(/** @type {Step[]} */ steps) {
  const all = [...new Set(steps.flatMap((step) => step.matrix))];
  const longest = (/** @type {number} */ column) =>
    all.map((row) => written(row[column])).reduce((a, b) => (b.length > a.length ? b : a));
  return html("tr", {}, html("td"), ...all[0].map((_, column) => html("td", {}, longest(column))));
}

/** @param {Step} step */
function equations({ matrix, pivots, column, changed }) {
  return matrix.map((entries, at) => {
    const terms = entries.slice(0, -1).flatMap(([top, bottom], button) => {
      if (!top) return [];
      const size = written([top < 0n ? -top : top, bottom]);
      const kind = pivots[at] === button ? "pivot" : button === column ? "active" : "";
      const term = html("span", kind, `${size === "1" ? "" : `${size}\u202f`}${variable(button)}`);
      return [top < 0n ? " \u2212\u00a0" : " +\u00a0", term];
    });
    if (terms[0] === " +\u00a0") terms.shift();
    const target = html("b", {}, ` =\u00a0${written(entries[entries.length - 1])}`);
    return html(
      "li",
      changed.includes(at) ? "changed" : "",
      ...terms,
      !terms.length && "0",
      target,
    );
  });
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
