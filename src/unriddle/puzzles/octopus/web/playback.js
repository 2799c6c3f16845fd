// Where the reader is: a step, perhaps a wave within the next, a picked cell, and any edits.

import { inSlices } from "../../../_show/web/motion.js";
import { grouped } from "../../../_show/web/numbers.js";
import { waves } from "./rules.js";
import { Timeline } from "./timeline.js";

/** @import { Fate, Rules } from "./rules.js" */

export class Playback {
  step = 0n;
  early = 0; // an early step with the same cells
  wanted = 0n; // the step last asked for, which may be on the way or out of reach
  /** @type {ReturnType<typeof waves>} those of the next step that are yet to end */
  waves = [];
  wavesDone = 0;
  /** What is being worked out, or why it cannot be. */
  notice = "";
  searching = false;
  /** @type {bigint | undefined} part 1 of the edited grid, once it is known */
  editedFlashes;
  #stopTravel = () => {};
  #stopSearch = () => {};
  #counted;
  #changed;

  /**
   * @param {Uint8Array} start
   * @param {Rules} rules
   * @param {Fate | undefined} fate the solver's
   * @param {bigint} counted the steps of part 1
   * @param {() => void} changed
   */
  constructor(start, rules, fate, counted, changed) {
    this.given = new Timeline(start, rules, fate);
    this.timeline = this.given;
    this.picked = start.indexOf(start.reduce((a, b) => Math.max(a, b)));
    this.#counted = counted;
    this.#changed = changed;
  }

  get isEdited() {
    return this.timeline !== this.given;
  }

  /** Go to a step, and return whether it is within reach. */
  go(/** @type {bigint} */ step) {
    const { timeline } = this;
    this.#stopTravel();
    this.wanted = step;
    const early = timeline.earlyStep(step);
    if (early === undefined) {
      let why = timeline.fate ? "The cycle is too long to help" : "No cycle is known";
      if (this.searching) why = "It will go on if its search finds the cycle";
      this.#tell(`This page takes at most ${grouped(timeline.reach)} steps. ${why}.`);
      return false;
    }
    const arrive = () => {
      Object.assign(this, { step, early, waves: [], wavesDone: 0 });
      this.#tell("");
    };
    const report = (/** @type {number} */ at) => this.#tell(`On the way: step ${grouped(at)}.`);
    this.#stopTravel = inSlices(timeline.extend(timeline.needs(step, early)), arrive, report);
    return true;
  }

  /** Show the next wave of the coming step or, after the last, that step's end. */
  nextWave() {
    this.#stopTravel();
    this.wanted = this.step;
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
    if (level === this.timeline.start[this.picked]) return;
    const start = this.timeline.start.with(this.picked, level);
    if (start.every((each, cell) => each === this.given.start[cell])) return this.restore();
    this.#restart(new Timeline(start, this.given.rules), true);
    this.#stopSearch = inSlices(this.#solve(), this.#changed, () => {});
  }

  *#solve() {
    const { timeline } = this;
    this.editedFlashes = yield* timeline.countFlashes(this.#counted);
    this.#changed();
    timeline.fate = yield* timeline.findFate();
    this.editedFlashes ??= yield* timeline.countFlashes(this.#counted);
    this.searching = false;
    if (this.wanted !== this.step) this.go(this.wanted);
  }

  restore() {
    this.#restart(this.given, false);
  }

  /** @type {(timeline: Timeline, searching: boolean) => void} */
  #restart(timeline, searching) {
    this.#stopSearch();
    Object.assign(this, { timeline, searching, step: 0n, early: 0, editedFlashes: undefined });
    this.go(0n);
  }

  #tell(/** @type {string} */ notice) {
    this.notice = notice;
    this.#changed();
  }
}
