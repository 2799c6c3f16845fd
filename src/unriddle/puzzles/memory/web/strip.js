// The latest turns as tiles, with an arc back to the one that decides the last of them.

import { fill, html, svg } from "../../../_show/web/dom.js";
import { grouped, range } from "../../../_show/web/numbers.js";

const [TOP, HIGH, GAP] = [92, 54, 6]; // of a tile, in pixels
const LINE = 6; // digits; a longer number is wrapped

/**
 * @param {() => {said: Float64Array, starts: number[], turn: number}} now
 * @param {(turn: number) => void} go
 */
export function stripView(now, go) {
  const drawing = svg("svg", { "aria-hidden": true }); // the status line says the same in words
  const node = html("div", "strip", drawing);
  let width = 0;

  function redraw() {
    const { said, starts, turn } = now();
    const age = turn > starts.length ? said[turn] : 0;
    const earlier = age ? turn - 1 - age : 0;
    const digits = Math.min(LINE, `${Math.max(...starts)}`.length);
    const wide = Math.max(width < 500 ? 46 : 52, 8 * grouped(turn).length, 9 * digits);
    const count = Math.max(4, Math.floor((width + GAP) / (wide + GAP)));
    const pitch = (width + GAP) / count;
    // A turn too far back keeps the first place, and the second stands for those left out.
    const turns = range(count).map((place) => Math.max(1, turn + 1 - count) + place);
    if (earlier && earlier < turns[0]) turns.splice(0, 2, earlier, 0);
    const middle = (/** @type {number} */ at) => turns.indexOf(at) * pitch + (pitch - GAP) / 2;

    const tile = (/** @type {number} */ at) => {
      const x = middle(at);
      if (!at) return svg("text", { x, y: TOP + HIGH / 2 }, "\u22ef");
      const roles = { ahead: at > turn, now: at === turn, start: at <= starts.length };
      const paired = turn > starts.length && (at === turn - 1 || at === earlier);
      const kinds = Object.entries({ ...roles, paired }).flatMap(([kind, is]) => (is ? kind : []));
      const box = { x: x - (pitch - GAP) / 2 + 1, y: TOP, width: pitch - GAP - 2, height: HIGH };
      const group = svg(
        "g",
        { class: kinds.join(" ") },
        svg("rect", { ...box, rx: 10 }),
        at <= turn && numeral(`${said[at]}`, x, pitch - GAP),
        svg("text", { x, y: TOP + HIGH + 14 }, grouped(at)),
      );
      group.addEventListener("click", () => go(at));
      return group;
    };
    fill(drawing, ...turns.map(tile));
    if (age) drawing.append(...arc(middle(turn - 1), middle(earlier), `${grouped(age)} back`));
    else if (turn > starts.length) {
      drawing.append(svg("text", { class: "gap", x: middle(turn - 1), y: TOP - 16 }, "new"));
    }
  }

  new ResizeObserver(([{ contentRect }]) => {
    width = contentRect.width;
    if (width) redraw();
  }).observe(node);
  return { node, redraw: () => width && redraw() };
}

/** @type {(digits: string, x: number, room: number) => SVGElement} */
function numeral(digits, x, room) {
  const count = Math.ceil(digits.length / LINE);
  const length = Math.ceil(digits.length / count);
  const size = Math.min(22, (1.2 * room) / length, (HIGH - 10) / count);
  const lines = range(count).map((line) => {
    const y = TOP + HIGH / 2 + size * (line - (count - 1) / 2);
    return svg("tspan", { x, y }, digits.slice(line * length, (line + 1) * length));
  });
  return svg("text", { class: "said", "font-size": size }, ...lines);
}

/** @type {(from: number, to: number, label: string) => SVGElement[]} */
function arc(from, to, label) {
  const [foot, rise] = [TOP - 5, Math.min(80, 30 + (from - to) / 5)];
  const curve = `M${from} ${foot}C${from} ${foot - rise} ${to} ${foot - rise} ${to} ${foot - 4}`;
  return [
    svg("path", { class: "arc", d: curve }),
    svg("path", { class: "tip", d: `M${to - 6} ${foot - 8}h12l-6 11z` }),
    svg("text", { class: "gap", x: (from + to) / 2, y: foot - 0.75 * rise - 13 }, label),
  ];
}
