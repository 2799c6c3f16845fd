// The frame of a chart: its scales, grid lines and labels.

import { grouped } from "./numbers.js";
import { colour, setType } from "./surface.js";

/** @typedef {[low: number, high: number]} Span */

/**
 * Return round whole numbers within a span, about `count` of them.
 * @param {Span} span
 * @param {number} count
 */
export function ticks([low, high], count) {
  const rough = Math.max(1, (high - low) / count);
  const power = 10 ** Math.floor(Math.log10(rough));
  const stride = power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10);
  const found = [];
  for (let at = Math.ceil(low / stride) * stride; at <= high; at += stride) found.push(at || 0);
  return found;
}

/**
 * @typedef {object} Axis
 * @property {Span} span
 * @property {number[]} [marks] where to put labels; round numbers by default
 * @property {(value: number) => string} [word]
 */

/**
 * Draw the frame, and return its edges and its scales from values to pixels.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {number} height
 * @param {Axis} across
 * @param {Axis} up
 */
export function drawAxes(pen, width, height, across, up) {
  const [wordX, wordY] = [across.word ?? grouped, up.word ?? grouped];
  setType(pen, 11, colour("muted"), "right");
  const levels = up.marks ?? ticks(up.span, height / 50);
  const widest = Math.max(20, ...levels.map((level) => pen.measureText(wordY(level)).width));
  const [left, right, top, bottom] = [widest + 10, width - 12, 16, height - 22];
  const [[x0, x1], [y0, y1]] = [across.span, up.span];
  const x = (/** @type {number} */ value) => left + ((value - x0) / (x1 - x0)) * (right - left);
  const y = (/** @type {number} */ value) => bottom - ((value - y0) / (y1 - y0)) * (bottom - top);
  for (const level of levels) pen.fillText(wordY(level), left - 8, y(level));
  pen.textAlign = "center";
  const room = 36 + pen.measureText(wordX(Math.floor(x1))).width;
  for (const at of across.marks ?? ticks(across.span, (right - left) / room)) {
    const half = pen.measureText(wordX(at)).width / 2;
    if (x(at) >= half && x(at) + half <= width) pen.fillText(wordX(at), x(at), bottom + 14);
  }
  pen.fillStyle = colour("line");
  for (const level of levels) pen.fillRect(left, Math.round(y(level)), right - left, 1);
  const valueX = (/** @type {number} */ at) => x0 + ((at - left) / (right - left)) * (x1 - x0);
  const valueY = (/** @type {number} */ at) => y0 + ((bottom - at) / (bottom - top)) * (y1 - y0);
  return { left, right, top, bottom, x, y, valueX, valueY };
}

/** @typedef {ReturnType<typeof drawAxes>} Frame */
