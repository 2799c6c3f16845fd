// A sortable table from which the reader picks one record.

import { bindKeys, button } from "./controls.js";
import { fill, html, set } from "./dom.js";
import { ascending, clamp } from "./numbers.js";

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: Item) => number | bigint} key to sort by
 * @property {(item: Item) => string} [text] if not the key itself
 */

const LONG_NUMBER = /\d{8}/; // only such a one may run on to another line

/**
 * @template Item
 * @param {string} label
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 * @param {Item} picked
 * @param {(item: Item) => void} pick
 */
export function picker(label, items, columns, picked, pick) {
  const order = [...items];
  let sorting = { at: 0, sign: 1 };
  const rows = new Map(items.map((item) => [item, html("tr")]));
  const rowOf = (/** @type {Item} */ item) => /** @type {HTMLElement} */ (rows.get(item));
  const heads = columns.map((column, at) =>
    html(
      "th",
      { scope: "col" },
      button(column.title, () => sortBy(at), "quiet"),
    ),
  );
  const [head, body] = [html("tr", {}, ...heads), html("tbody", {}, ...rows.values())];
  const table = html("table", { role: "grid", "aria-label": label }, html("thead", {}, head), body);
  const node = html("div", { class: "picker", tabindex: -1, "--rows": items.length }, table);

  function sortBy(/** @type {number} */ at) {
    sorting = { at, sign: sorting.at === at ? -sorting.sign : 1 };
    sort();
    node.scrollTop = 0;
  }

  function sort() {
    const { at, sign } = sorting;
    for (const each of heads) set(each, { "aria-sort": undefined });
    set(heads[at], { "aria-sort": sign > 0 ? "ascending" : "descending" });
    const keys = new Map(items.map((item) => [item, columns[at].key(item)]));
    order.sort((a, b) => sign * ascending(keys.get(a) ?? 0, keys.get(b) ?? 0));
    if (order.every((item, place) => body.rows[place] === rowOf(item))) return;
    const hadFocus = body.contains(document.activeElement);
    fill(body, ...order.map(rowOf));
    if (hadFocus) rowOf(picked).focus();
  }

  function choose(/** @type {Item} */ item) {
    set(rowOf(picked), { "aria-selected": undefined, tabindex: -1 });
    picked = item;
    set(rowOf(item), { "aria-selected": true, tabindex: 0 }).focus();
    pick(item);
  }

  /** Word some rows again, and keep the order true. */
  function refresh(changed = items) {
    const cell = (/** @type {string} */ text) =>
      html("td", LONG_NUMBER.test(text) ? "long" : "", text);
    for (const item of changed) {
      const texts = columns.map((column) => column.text?.(item) ?? String(column.key(item)));
      fill(rowOf(item), ...texts.map(cell));
    }
    sort();
  }

  const by = (/** @type {number} */ places) => () =>
    choose(order[clamp(order.indexOf(picked) + places, 0, order.length - 1)]);
  const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -1e9, End: 1e9 };
  bindKeys(body, Object.fromEntries(Object.entries(moves).map(([key, far]) => [key, by(far)])));
  set(body, { tabindex: undefined }); // the picked row takes the focus
  for (const [item, each] of rows) each.addEventListener("click", () => choose(item));
  refresh();
  set(rowOf(picked), { "aria-selected": true, tabindex: 0 });
  requestAnimationFrame(() => {
    node.scrollTop = rowOf(picked).offsetTop - node.clientHeight / 2;
  });
  return { node, refresh };
}
