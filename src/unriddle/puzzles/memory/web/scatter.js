// Every number said, against its turn, to pan and zoom.

import { drawAxes } from "../../../_show/web/axes.js";
import { bindKeys, choice, iconButton } from "../../../_show/web/controls.js";
import { card, html } from "../../../_show/web/dom.js";
import { clamp, range } from "../../../_show/web/numbers.js";
import { bindPointer, colour, dot, surface } from "../../../_show/web/surface.js";

/** @import { Axis, Frame } from "../../../_show/web/axes.js" */

const MOST_DOTS = 8000;
const FEWEST_TURNS = 12;
const HOW_TO = "Pick a dot to go to it. Drag to pan; pinch, or click and scroll, to zoom.";

/**
 * @param {() => {said: Float64Array, turn: number}} now
 * @param {(turn: number) => void} go
 * @param {number} opening the turns in view at first
 */
export function scatterCard(now, go, opening) {
  let [first, span, logarithmic] = [0, opening, false];
  const last = () => now().said.length - 1;
  const level = (/** @type {number} */ said) => (logarithmic ? Math.log10(said + 1) : said);
  const note = html("p", "note");
  /** @type {Frame} */
  let frame;
  // A starting number that is off the scale is drawn just over it.
  const heightOf = (/** @type {number} */ turn) =>
    Math.max(frame.top / 2, frame.y(level(now().said[turn])));

  function turnsDrawn() {
    const stride = Math.ceil(span / MOST_DOTS);
    const from = Math.max(1, Math.ceil(first / stride)) * stride; // so that panning keeps the dots
    const count = Math.floor((Math.min(last(), first + span) - from) / stride) + 1;
    return { stride, turns: range(count).map((place) => from + place * stride) };
  }

  const label = "The number said on each turn. Arrows pan; plus and minus zoom";
  const view = surface("scatter", label, (pen, width, height) => {
    const { said, turn } = now();
    const { stride, turns } = turnsDrawn();
    // No gap is as long as its turn, so this cuts off only starting numbers.
    const top = Math.min(first + span, Math.max(5, ...turns.map((at) => said[at])));
    /** @type {Axis} */
    const up = { span: [0, level(top) * 1.04] };
    if (logarithmic) {
      up.marks = [0, ...range(Math.floor(Math.log10(top)) + 1).map((power) => level(10 ** power))];
      up.word = (mark) => Math.round(10 ** mark - 1).toLocaleString("en-US");
    }
    frame = drawAxes(pen, width, height, { span: [first, first + span] }, up);
    const { x } = frame;
    const size = clamp(Math.round(130 / Math.sqrt(turns.length)), 2, 8);
    pen.fillStyle = colour("blue");
    const inked = new Set(); // most numbers are small, so many dots share a pixel
    for (const at of turns) {
      const [across, down] = [Math.round(x(at)), Math.round(heightOf(at))];
      if (inked.has(down * width + across)) continue;
      inked.add(down * width + across);
      if (size > 3.5) dot(pen, across, down, size / 2, colour("blue"));
      else pen.fillRect(across - 1, down - 1, size, size);
    }
    if (turn >= first && turn <= first + span) {
      dot(pen, x(turn), heightOf(turn), 7.5, colour("ink"));
      dot(pen, x(turn), heightOf(turn), 5.5, colour("amber"));
    }
    const thinned = stride > 1 ? ` One turn in ${stride} is drawn.` : "";
    const cut = turns.some((at) => said[at] > top) ? " The top dots are off the scale." : "";
    note.textContent = HOW_TO + thinned + cut;
  });

  /** @type {(from: number, turns?: number) => void} */
  function look(from, turns = span) {
    span = clamp(turns, FEWEST_TURNS, last());
    first = clamp(from, 0, last() - span);
    view.redraw();
  }

  function zoom(/** @type {number} */ factor, about = clamp(now().turn, first, first + span)) {
    const turns = clamp(span / factor, FEWEST_TURNS, last());
    look(about - ((about - first) * turns) / span, turns);
  }

  bindPointer(view.node, {
    drag: (across) => look(first - (across * span) / (frame.right - frame.left)),
    zoom: (factor, x) => zoom(factor, frame.valueX(x)),
    tap(x, y) {
      const far = (/** @type {number} */ at) => Math.hypot(frame.x(at) - x, heightOf(at) - y);
      go(turnsDrawn().turns.reduce((best, at) => (far(at) < far(best) ? at : best)));
    },
  });
  const [closer, further] = [() => zoom(2), () => zoom(0.5)];
  const pan = (/** @type {number} */ way) => () => look(first + (way * span) / 8);
  const keys = { ArrowLeft: pan(-1), ArrowRight: pan(1), "+": closer, "=": closer, "-": further };
  bindKeys(view.node, keys);
  const scale = choice(
    "Scale",
    [
      ["Linear", false],
      ["Log", true],
    ],
    false,
    (chosen) => {
      logarithmic = chosen;
      view.redraw();
    },
  );
  const tools = [
    scale,
    iconButton("minus", "Zoom out", further),
    iconButton("plus", "Zoom in", closer),
  ];
  return {
    node: card("", "The number said, against its turn", tools, view.node, note),
    /** Draw again, with the turn in view. */
    redraw() {
      const { turn } = now();
      look(turn < first || turn > first + span ? turn - span / 2 : first);
    },
  };
}
