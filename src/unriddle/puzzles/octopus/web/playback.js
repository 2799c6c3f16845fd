// Where the reader is: a step, perhaps a wave within the next, a picked cell, and any edits.

import { inSlices } from "../../../_show/web/motion.js";
import { grouped } from "../../../_show/web/numbers.js";
import { findFate, waves } from "./rules.js";
import { Timeline } from "./timeline.js";

/** @import { Fate, Rules } from "./rules.js" */

export class Playback {
  step = 0n;
  early = 0; // the step, folded
  /** @type {ReturnType<typeof waves>} those of the next step that are yet to end */
  waves = [];
  wavesDone = 0;
  /** What is being worked out, or why it cannot be. */
  notice = "";
  searching = false;
  #stopTravel = () => {};
  #stopSearch = () => {};
  #changed;

  /**
   * @param {Uint8Array} start
   * @param {Rules} rules
   * @param {Fate | undefined} fate the solver's
   * @param {() => void} changed
   */
  constructor(start, rules, fate, changed) {
    this.given = new Timeline(start, rules, fate);
    this.timeline = this.given;
    this.picked = start.indexOf(start.reduce((a, b) => Math.max(a, b)));
    this.#changed = changed;
  }

  /** Go to a step, and return whether it is within reach. */
  go(/** @type {bigint} */ step) {
    const { timeline } = this;
    this.#stopTravel();
    const early = timeline.fold(step);
    const last = early === undefined ? Infinity : timeline.needs(step, early);
    if (early === undefined || last > timeline.reach) {
      const why = timeline.fate ? "The cycle is too long to help" : "No cycle is known";
      this.#tell(`This page takes at most ${grouped(timeline.reach)} steps. ${why}.`);
      return false;
    }
    const arrive = () => {
      Object.assign(this, { step, early, waves: [], wavesDone: 0 });
      this.#tell("");
    };
    const report = (/** @type {number} */ at) => this.#tell(`On the way: step ${grouped(at)}.`);
    this.#stopTravel = inSlices(timeline.extend(last), arrive, report);
    return true;
  }

  /** Show the next wave of the coming step or, after the last, that step's end. */
  nextWave() {
    if (this.waves.length) {
      this.waves.shift();
      this.wavesDone += 1;
    } else this.waves = waves(this.timeline.cells(this.early), this.timeline.rules);
    if (!this.waves.length) return this.go(this.step + 1n);
    this.#tell("");
    return true;
  }

  /** Give the picked cell another starting energy, and search for the new fate. */
  edit(/** @type {number} */ level) {
    const start = this.timeline.start.with(this.picked, level);
    if (start.every((each, cell) => each === this.given.start[cell])) return this.restore();
    const timeline = new Timeline(start, this.given.rules);
    this.#restart(timeline, true);
    const found = (/** @type {Fate | undefined} */ fate) => {
      timeline.fate = fate;
      this.searching = false;
      this.#changed();
    };
    this.#stopSearch = inSlices(findFate(start, timeline.rules, timeline.reach), found, () => {});
  }

  restore() {
    this.#restart(this.given, false);
  }

  /** @type {(timeline: Timeline, searching: boolean) => void} */
  #restart(timeline, searching) {
    this.#stopSearch();
    Object.assign(this, { timeline, searching, step: 0n, early: 0 });
    this.go(0n);
  }

  #tell(/** @type {string} */ notice) {
    this.notice = notice;
    this.#changed();
  }
}
