// The steps that lead up to the one shown: the grid's flashes, and one cell's energy.

import { drawAxes } from "../../../_show/web/axes.js";
import { grouped } from "../../../_show/web/numbers.js";
import { bindPointer, colour, dot, setType, surface } from "../../../_show/web/surface.js";

/** @import { Axis } from "../../../_show/web/axes.js" */
/** @import { Timeline } from "./timeline.js" */
/** @typedef {{timeline: Timeline, step: bigint, early: number, picked: number}} Moment */

/**
 * Return an axis for `count` steps, which ends at this one unless it is early.
 * @param {Moment} moment
 * @param {number} count
 */
function recent({ step, early }, count) {
  const first = Math.max(0, early - count);
  const far = step > 1e7; // labels would be too long, so they count back from now
  const origin = far ? -early : Number(step) - early; // from an early step to its label
  /** @type {Axis} */
  const axis = {
    span: [first + origin - 0.5, first + origin + count + 0.5],
    word: (at) => (far && !at ? "now" : grouped(at)),
  };
  return { first, origin, axis };
}

/**
 * @param {() => Moment} now
 * @param {(steps: number) => void} move by so many steps
 */
export function flashChart(now, move) {
  /** @type {(x: number) => number} */
  let stepsTo = () => 0;
  const view = surface("chart", "The flashes in each recent step", (pen, width, height) => {
    const { timeline, early } = now();
    const size = timeline.start.length;
    const { first, origin, axis } = recent(now(), width > 400 ? 120 : 60);
    const { x, y, valueX } = drawAxes(pen, width, height, axis, { span: [0, size] });
    const breadth = 0.75 * (x(1) - x(0));
    for (let at = first; at <= early; at++) {
      const top = y(timeline.flashesIn(at));
      pen.fillStyle = colour(timeline.flashesIn(at) === size ? "amber" : "blue");
      pen.fillRect(x(at + origin) - breadth / 2, top, breadth, y(0) - top);
    }
    dot(pen, x(early + origin), y(timeline.flashesIn(early)), 3.5, colour("ink"));
    if (!early) {
      setType(pen, 13, colour("muted"));
      pen.fillText("Each step that you play adds a bar.", (width + x(0)) / 2, y(0.75 * size));
    }
    stepsTo = (at) => Math.round(valueX(at)) - origin - early;
  });
  bindPointer(view.node, { tap: (x) => move(stepsTo(x)) });
  return view;
}

/** @param {() => Moment} now */
export function rhythmChart(now) {
  const label = "The picked cell's energy in each recent step, with the gaps between its flashes";
  return surface("chart rhythm", label, (pen, width, height) => {
    const { timeline, early, picked } = now();
    const { base } = timeline.rules;
    const { first, origin, axis } = recent(now(), Math.max(width > 400 ? 60 : 36, 2 * base));
    const { x, y } = drawAxes(pen, width, height, axis, { span: [0, base], marks: [0, base] });
    const breadth = 0.75 * (x(1) - x(0));
    let flashed = -1;
    for (let at = first; at <= early; at++) {
      const level = timeline.cells(at)[picked];
      const flashes = at > 0 && !level;
      const top = y(flashes ? base : level);
      pen.fillStyle = colour(flashes ? "amber" : "faint");
      pen.fillRect(x(at + origin) - breadth / 2, top, breadth, y(0) - top);
      if (!flashes) continue;
      setType(pen, 11, colour("ink"), "center", 650);
      if (flashed >= 0)
        pen.fillText(`${at - flashed}`, x((at + flashed) / 2 + origin), y(base) - 8);
      flashed = at;
    }
  });
}
