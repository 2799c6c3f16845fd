// Everything that moves by script. Nothing moves unasked for a reader who wants reduced motion.

import { button, icon } from "./controls.js";
import { fill } from "./dom.js";

export function wantsStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * Call `show` on each frame with the share of the time gone, ending on 1.
 * @param {number} milliseconds
 * @param {(share: number) => void} show
 * @returns {() => void} stops it where it is
 */
export function tween(milliseconds, show) {
  const started = performance.now();
  let request = 0;
  const frame = () => {
    const share = wantsStillness() ? 1 : Math.min(1, (performance.now() - started) / milliseconds);
    if (share < 1) request = requestAnimationFrame(frame);
    show(share);
  };
  frame();
  return () => cancelAnimationFrame(request);
}

/**
 * A button that plays and pauses.
 * @param {string} label
 * @param {() => number} pace ticks a second; at most one is made in a frame
 * @param {() => boolean} tick returns whether there is more to play
 */
export function player(label, pace, tick) {
  let request = 0;
  let due = 0;
  const node = button("", () => (request ? pause() : play()), "primary player");

  function frame(/** @type {number} */ now) {
    request = requestAnimationFrame(frame);
    if (now < due) return;
    due = Math.max(due + 1000 / pace(), now);
    if (!tick()) pause();
  }

  function play() {
    fill(node, icon("pause"), "Pause");
    announce("off");
    document.addEventListener("focusin", yieldToTyping);
    due = performance.now();
    request = requestAnimationFrame(frame);
  }

  function pause() {
    cancelAnimationFrame(request);
    request = 0;
    announce("polite");
    document.removeEventListener("focusin", yieldToTyping);
    fill(node, icon("play"), label);
  }

  /** Each tick would overwrite what the reader types. */
  function yieldToTyping(/** @type {FocusEvent} */ { target }) {
    if (target instanceof HTMLInputElement) pause();
  }

  /** A screen reader could not keep up with every tick. */
  function announce(/** @type {string} */ manner) {
    node.closest(".card")?.querySelector(".status")?.setAttribute("aria-live", manner);
  }

  pause();
  return { node, pause };
}

/**
 * Run a long job in slices, so that the page stays alive. It yields often.
 * @template Progress, Result
 * @param {Generator<Progress, Result>} job
 * @param {(result: Result) => void} finish
 * @param {(progress: Progress) => void} report
 * @returns {() => void} abandons it
 */
export function inSlices(job, finish, report) {
  let timer = 0;
  const slice = () => {
    const until = performance.now() + 12;
    let next = job.next();
    while (!next.done && performance.now() < until) next = job.next();
    if (next.done) return finish(next.value);
    report(next.value);
    timer = setTimeout(slice);
  };
  slice();
  return () => clearTimeout(timer);
}
