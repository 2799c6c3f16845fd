// Draw the cells, and let the reader pick one. Layers of a deeper grid lie side by side.

import { bindKeys } from "../../../_show/web/controls.js";
import { clamp, range } from "../../../_show/web/numbers.js";
import { bindPointer, blend, colour, dot, setType, surface } from "../../../_show/web/surface.js";

/** @import { Rules } from "./rules.js" */

/**
 * @typedef {object} Scene
 * @property {Uint8Array} levels from 0 to the base
 * @property {"energy" | "rhythm"} kind of level
 * @property {number} lit the level that is drawn as a flash, or -1
 * @property {Set<number>} [wave] the cells flashing now; other lit ones are spent
 * @property {number} picked
 * @property {number[]} edited cells
 */

const TILE = 14; // pixels; smaller cells are drawn as one image
const LONGEST_ROW = 40;

/** Return the column and row of each cell on the sheet, and the sheet's size. */
function layOut(/** @type {number[]} */ shape) {
  const size = shape.reduce((product, side) => product * side);
  const [rows, columns] = [1, ...shape].slice(-2);
  const layers = size / rows / columns;
  const abreast = shape.length === 4 ? shape[1] : Math.ceil(Math.sqrt(layers));
  const wrapAt = Math.max(LONGEST_ROW, Math.ceil(Math.sqrt(2 * size)));
  const places = range(size).map((cell) => {
    if (size === columns) return [cell % wrapAt, 2 * Math.floor(cell / wrapAt)];
    const layer = Math.floor(cell / rows / columns);
    const x = (layer % abreast) * (columns + 1) + (cell % columns);
    return [x, Math.floor(layer / abreast) * (rows + 1) + (Math.floor(cell / columns) % rows)];
  });
  const [across, down] = [0, 1].map((axis) => 1 + places.reduce((a, b) => Math.max(a, b[axis]), 0));
  return { places, across, down };
}

/** Return the red, green and blue of each level. */
function ramp(/** @type {Scene} */ { kind, lit }, /** @type {number} */ base) {
  const [from, to] = [colour(`${kind}-low`), colour(`${kind}-high`)];
  return range(base + 1).map((level) => {
    if (level === lit) return blend(colour("amber"), colour("amber"), 0);
    if (kind === "energy") return blend(from, to, Math.min(1, level / (base - 1)) ** 1.3);
    // Most rhythms are over half the base, so those get most of the shades.
    return level ? blend(from, to, (level / base) ** 2.5) : blend(colour("line"), to, 0);
  });
}

/**
 * @param {Rules} rules
 * @param {() => Scene} scene
 * @param {(cell: number) => void} pick
 * @param {Record<string, () => void>} keys more than the arrows
 */
export function gridView({ shape, base }, scene, pick, keys) {
  const { places, across, down } = layOut(shape);
  const image = new ImageData(across, down);
  const stamp = new OffscreenCanvas(across, down);
  let [side, left, top] = [1, 0, 0];

  const label = "The grid. Arrows pick a cell, and a digit sets its starting energy";
  const view = surface("grid", label, (pen, width, height) => {
    side = Math.min((width - 8) / across, (height - 8) / down, 110);
    [left, top] = [(width - side * across) / 2, (height - side * down) / 2];
    pen.translate(left, top);
    const shown = scene();
    const shades = ramp(shown, base);
    const spent = blend(colour("amber"), colour("card"), 0.68);
    const shade = (/** @type {number} */ cell) =>
      shown.wave && shown.levels[cell] === shown.lit && !shown.wave.has(cell)
        ? spent
        : shades[shown.levels[cell]];
    if (side < TILE) paintImage(pen, shade);
    else paintTiles(pen, shown, shade);
    for (const cell of shown.edited) markEdited(pen, cell);
    const [x, y] = places[shown.picked];
    const margin = Math.max(0, 5 - side / 2);
    pen.beginPath();
    pen.roundRect(
      x * side - margin,
      y * side - margin,
      side + 2 * margin,
      side + 2 * margin,
      side / 4,
    );
    Object.assign(pen, { strokeStyle: colour("ink"), lineWidth: 2.5 }).stroke();
  });

  /** @type {(pen: CanvasRenderingContext2D, cell: number) => void} */
  function markEdited(pen, cell) {
    const [x, y] = places[cell];
    const [inset, radius] = [side < TILE ? 0.5 : 0.2, clamp(side / 9, 3, 6)];
    const [across, down] = [(x + 1 - inset) * side, (y + inset) * side];
    dot(pen, across, down, radius + 1.5, colour("card"));
    dot(pen, across, down, radius, colour("vermilion"));
  }

  /** @type {(pen: CanvasRenderingContext2D, shade: (cell: number) => number[]) => void} */
  function paintImage(pen, shade) {
    const { data } = image;
    for (let cell = 0; cell < places.length; cell++) {
      const at = 4 * (places[cell][1] * across + places[cell][0]);
      [data[at], data[at + 1], data[at + 2]] = shade(cell);
      data[at + 3] = 255;
    }
    stamp.getContext("2d")?.putImageData(image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(stamp, 0, 0, side * across, side * down);
  }

  /** @type {(pen: CanvasRenderingContext2D, shown: Scene, shade: (cell: number) => number[]) => void} */
  function paintTiles(pen, { levels, kind, lit, wave }, shade) {
    const gap = Math.max(1, side / 16);
    setType(pen, Math.min(22, side * (base > 100 ? 0.34 : 0.42)), "", "center", 600);
    for (const [cell, [x, y]] of places.entries()) {
      const [red, green, blue] = shade(cell);
      pen.fillStyle = `rgb(${red} ${green} ${blue})`;
      pen.beginPath();
      pen.roundRect(x * side + gap, y * side + gap, side - 2 * gap, side - 2 * gap, side / 5);
      pen.fill();
      if (side < 20) continue;
      const level = levels[cell];
      let text = kind === "rhythm" && !level ? "" : `${level}`;
      if (wave && level === lit) text = wave.has(cell) ? "\u2731" : "\u00b7";
      pen.fillStyle = 0.3 * red + 0.59 * green + 0.11 * blue > 135 ? "#141a24" : "#ffffff";
      pen.fillText(text, (x + 0.5) * side, (y + 0.52) * side);
    }
  }

  bindPointer(view.node, {
    tap(x, y) {
      const [column, row] = [(x - left) / side, (y - top) / side].map(Math.floor);
      const cell = places.findIndex((place) => place[0] === column && place[1] === row);
      if (cell >= 0) pick(cell);
    },
  });
  const by = (/** @type {number} */ cells) => () => {
    const to = scene().picked + cells;
    if (to === clamp(to, 0, places.length - 1)) pick(to);
  };
  const row = shape[shape.length - 1];
  const arrows = { ArrowLeft: by(-1), ArrowRight: by(1), ArrowUp: by(-row), ArrowDown: by(row) };
  bindKeys(view.node, { ...keys, ...arrows });
  view.node.style.aspectRatio = `${clamp(across / down, 1, 2.5)}`;
  return view;
}
