// Paint the pile. Whole bricks can hide each other in a ring, so they are painted in pieces: the
// columns from the back, and each column from the bottom.

import { blend, colour } from "../../../_show/web/surface.js";
import { tallness } from "./rules.js";

/** @import { Camera } from "./camera.js" */
/** @import { Brick, Column } from "./rules.js" */

/**
 * @typedef {object} Scene
 * @property {Column[]} columns
 * @property {Map<Brick, number>} bottoms of the bricks that are there
 * @property {Map<Brick, string>} marks the CSS variables of those that stand out
 * @property {Brick} [pulled] out, and so drawn in outline
 * @property {boolean} seeThrough whether those show through the rest
 * @property {number[][]} ground its low and high corner
 */

const JOINT = 0.06; // the gap round a brick
const LIGHT = [-0.45, 0.9]; // so that faces keep their shade as the pile turns

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Scene} scene
 */
export function paintPile(pen, camera, { columns, bottoms, marks, pulled, seeThrough, ground }) {
  const project = camera.projection();
  const eye = camera.towardsEye;
  const rise = camera.axes.down[2];
  const lap = 0.7 / camera.scale; // pieces of a brick overlap a little, to leave no seam
  const shadesOf = shader(eye);

  /** @type {(ink: string, ...corners: number[][]) => void} */
  const face = (ink, ...corners) => {
    pen.beginPath();
    for (const [x, y] of corners) pen.lineTo(x, y);
    pen.fillStyle = ink;
    pen.fill();
  };

  /** @type {(column: Column, brick: Brick, bottom: number, shades: string[]) => void} */
  const piece = (column, brick, bottom, shades) => {
    // For x and y: the near and the far edge, and whether the near one is the brick's own.
    const [[xNear, xFar, xOpen], [yNear, yFar, yOpen]] = [0, 1].map((axis) => {
      const [first, last] = [
        column.low[axis] === brick.low[axis],
        column.high[axis] === brick.high[axis],
      ];
      const low = column.low[axis] + (first ? JOINT : -lap);
      const high = column.high[axis] - (last ? JOINT : 0);
      return eye[axis] > 0 ? [high, low, +last] : [low, high, +first];
    });
    const top = bottom + tallness(brick) - JOINT;
    const drop = -rise * (tallness(brick) - 2 * JOINT);
    const [near, a, b] = [
      project(xNear, yNear, top),
      project(xNear, yFar, top),
      project(xFar, yNear, top),
    ];
    const foot = [near[0], near[1] + drop];
    if (xOpen) face(shades[0], near, a, [a[0], a[1] + drop], foot);
    if (yOpen) face(shades[1], near, b, [b[0], b[1] + drop], foot);
    face(shades[2], near, a, project(xFar, yFar, top), b);
  };

  // Sorting by x and then by y, each towards the eye, puts a column after all that it can hide.
  const order = columns.toSorted(
    (a, b) => (a.low[0] - b.low[0]) * eye[0] || (a.low[1] - b.low[1]) * eye[1],
  );
  const pass = (/** @type {(brick: Brick) => string | undefined} */ inkOf) => {
    for (const column of order) {
      const [x, floor] = project(column.low[0], column.low[1], 0);
      const margin =
        camera.scale * (column.high[0] - column.low[0] + column.high[1] - column.low[1]);
      if (x < -margin || x > camera.width + margin) continue;
      for (const brick of column.bricks) {
        const bottom = bottoms.get(brick);
        if (bottom === undefined) continue;
        const y = floor + rise * bottom;
        if (y < -margin) break;
        const ink = y + rise * tallness(brick) < camera.height + margin && inkOf(brick);
        if (ink) piece(column, brick, bottom, shadesOf(ink));
      }
    }
  };

  const [[x0, y0], [x1, y1]] = ground;
  const corners = [project(x0, y0, 1), project(x1, y0, 1), project(x1, y1, 1), project(x0, y1, 1)];
  face(colour("line"), ...corners);
  pass((brick) => marks.get(brick) ?? `stone${brick.line % 3}`);
  if (seeThrough && marks.size) {
    Object.assign(pen, { globalAlpha: 0.5, fillStyle: colour("well") });
    pen.fillRect(0, 0, camera.width, camera.height);
    pen.globalAlpha = 1;
    pass((brick) => marks.get(brick));
  }
  if (pulled) outline(pen, project, pulled);
}

/**
 * Draw the edges of the place where a brick rested.
 * @param {CanvasRenderingContext2D} pen
 * @param {ReturnType<Camera["projection"]>} project
 * @param {Brick} brick
 */
function outline(pen, project, brick) {
  const [xs, ys] = [0, 1].map((axis) => [brick.low[axis], brick.high[axis]]);
  const zs = [brick.z, brick.z + tallness(brick)];
  const corner = (/** @type {number} */ bits) =>
    project(xs[bits & 1], ys[(bits >> 1) & 1], zs[bits >> 2]);
  pen.beginPath();
  for (let bits = 0; bits < 8; bits++) {
    for (const axis of [1, 2, 4].filter((each) => !(bits & each))) {
      pen.moveTo(...corner(bits));
      pen.lineTo(...corner(bits | axis));
    }
  }
  Object.assign(pen, { strokeStyle: colour("amber"), lineWidth: 2, lineCap: "round" }).stroke();
}

/** Return a function from a CSS variable to the colours of the x side, the y side and the top. */
function shader(/** @type {number[]} */ eye) {
  const darkness = [0, 1].map((axis) => 0.24 - 0.13 * LIGHT[axis] * Math.sign(eye[axis]));
  /** @type {Map<string, string[]>} */
  const known = new Map();
  return (/** @type {string} */ name) => {
    const shades =
      known.get(name) ??
      [...darkness, 0].map((share) => `rgb(${blend(colour(name), "#0b1020", share).join(" ")})`);
    known.set(name, shades);
    return shades;
  };
}
