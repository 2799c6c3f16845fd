// A canvas that stays sharp, follows the theme, and takes a pointer's gestures.

import { html } from "./dom.js";

/** @typedef {CanvasRenderingContext2D} Pen */

const TAP_SLACK = 10; // pixels that a finger may slip

/** @type {Map<string, string>} */
const colours = new Map();
document.addEventListener("theme", () => colours.clear());

/** Return the theme's value of a CSS variable, as #rrggbb. */
export function colour(/** @type {string} */ name) {
  const value =
    colours.get(name) ?? getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
  colours.set(name, value);
  return value;
}

/**
 * Return the red, green and blue of a colour that lies a share of the way to another.
 * @param {string} from as #rrggbb
 * @param {string} to
 * @param {number} share
 */
export function blend(from, to, share) {
  const level = (/** @type {string} */ hex, /** @type {number} */ at) =>
    Number.parseInt(hex.slice(at, at + 2), 16);
  return [1, 3, 5].map((at) => Math.round(level(from, at) * (1 - share) + level(to, at) * share));
}

/**
 * @param {Pen} pen
 * @param {number} size
 * @param {string} ink
 * @param {CanvasTextAlign} align
 */
export function setType(pen, size, ink, align = "center", weight = 500) {
  pen.font = `${weight} ${size}px ${colour("sans")}`;
  pen.fillStyle = ink;
  pen.textAlign = align;
  pen.textBaseline = "middle";
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} ink
 */
export function dot(pen, x, y, radius, ink) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = ink;
  pen.fill();
}

/**
 * A canvas whose size comes from the style sheet. `paint` works in CSS pixels.
 * @param {string} name its class
 * @param {string} label
 * @param {(pen: Pen, width: number, height: number) => void} paint
 */
export function surface(name, label, paint) {
  const node = html("canvas", { class: name, role: "img", "aria-label": label });
  const pen = /** @type {Pen} */ (node.getContext("2d"));
  let [width, height, waiting] = [0, 0, false];

  function draw() {
    waiting = false;
    if (!width || !height) return;
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (node.width !== across || node.height !== down) [node.width, node.height] = [across, down];
    pen.reset();
    pen.scale(across / width, down / height);
    paint(pen, width, height);
  }

  /** Paint once, however often this is called by the code now running. */
  function redraw() {
    if (!waiting) queueMicrotask(draw);
    waiting = true;
  }

  new ResizeObserver(([{ contentRect }]) => {
    ({ width, height } = contentRect);
    draw();
  }).observe(node);
  document.addEventListener("theme", redraw);
  return { node, redraw };
}

/**
 * @typedef {object} Gestures
 * @property {(x: number, y: number) => void} tap
 * @property {(across: number, down: number) => void} [drag]
 * @property {(factor: number, x: number) => void} [zoom] by a pinch, or the wheel once in focus
 */

/**
 * @param {HTMLElement} node
 * @param {Gestures} gestures
 */
export function bindPointer(node, { tap, drag, zoom }) {
  /** @type {Map<number, PointerEvent>} */
  const held = new Map();
  let travelled = 0;
  /** @type {[x: number, y: number]} */
  let lifted = [0, 0];
  const apart = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) =>
    Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  node.addEventListener("pointerdown", (event) => {
    if (!held.size) travelled = 0;
    held.set(event.pointerId, event);
    node.setPointerCapture(event.pointerId);
  });
  node.addEventListener("pointermove", (event) => {
    const before = held.get(event.pointerId);
    if (!before) return;
    const other = [...held.values()].find((each) => each !== before);
    held.set(event.pointerId, event);
    travelled += apart(before, event);
    if (other) zoom?.(apart(event, other) / Math.max(1, apart(before, other)), event.offsetX);
    else drag?.(event.clientX - before.clientX, event.clientY - before.clientY);
  });
  node.addEventListener("pointerup", (event) => {
    held.delete(event.pointerId);
    lifted = [event.offsetX, event.offsetY];
  });
  // Only by the click has a field that was being typed in had its say.
  node.addEventListener("click", () => travelled < TAP_SLACK && tap(...lifted));
  node.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  if (!zoom) return;
  node.addEventListener(
    "wheel",
    (event) => {
      if (document.activeElement !== node && !event.ctrlKey) return; // let the page scroll
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / 400), event.offsetX);
    },
    { passive: false },
  );
}
