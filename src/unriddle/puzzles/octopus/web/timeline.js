// The cells after any step: from recent states, from checkpoints, and past the cycle by whole laps.

import { step } from "./rules.js";

/** @import { Fate, Rules } from "./rules.js" */

export const LOOKBACK = 512; // steps before the one shown that a view may ask for
const STRIDE = 128; // steps between checkpoints
const REMEMBERED = 2 * LOOKBACK;
const MOST_CELL_STEPS = 4e8;
const MOST_STEPS = 2e6;

/** @type {(a: Uint8Array, b: Uint8Array) => boolean} */
const same = (a, b) => a.every((level, cell) => level === b[cell]);

/** FNV-1a. */
function hash(/** @type {Uint8Array} */ cells) {
  let mixed = 0x811c9dc5 | 0;
  for (let at = 0; at < cells.length; at++) mixed = Math.imul(mixed ^ cells[at], 0x01000193);
  return mixed;
}

export class Timeline {
  /** @type {Map<number, Uint8Array>} */
  #recent = new Map();
  #checkpoints;
  #frontier;
  #totals = [0]; // flashes up to each step

  /**
   * @param {Uint8Array} start
   * @param {Rules} rules
   * @param {Fate} [fate]
   */
  constructor(start, rules, fate) {
    this.start = start;
    this.rules = rules;
    this.fate = fate;
    /** The furthest step that can be shown without a cycle. */
    this.reach = Math.min(MOST_STEPS, Math.floor(MOST_CELL_STEPS / start.length));
    this.#checkpoints = [start];
    this.#frontier = start;
  }

  /**
   * Return an early step with the same state and the same recent past, or undefined if there is
   * none within reach. The other methods take such steps.
   * @param {bigint} late
   */
  earlyStep(late) {
    const { fate, reach } = this;
    if (fate && fate.transient + fate.period <= reach) {
      const settled = fate.transient + BigInt(LOOKBACK);
      return Number(late > settled ? settled + ((late - settled) % fate.period) : late);
    }
    return late > reach ? undefined : Number(late);
  }

  /**
   * Find the cycle, if its first lap ends within reach, yielding after each step. The first
   * checkpoint to come round again is the first on the cycle, and does so after just one lap.
   * @returns {Generator<number, Fate | undefined>}
   */
  *findFate() {
    /** @type {Map<number, number[]>} the checkpoints' steps, by their cells' hash */
    const passed = new Map();
    let synchrony = null;
    for (let at = 0; at < this.reach + STRIDE; at++) {
      yield* this.extend(at);
      const cells = this.cells(at);
      if (this.flashesIn(at) === cells.length) synchrony ??= BigInt(at);
      const key = hash(cells);
      const alike = passed.get(key) ?? [];
      const before = alike.find((each) => same(this.#checkpoints[each / STRIDE], cells));
      if (before !== undefined) {
        const period = at - before;
        let transient = Math.max(0, before - STRIDE);
        while (!same(this.cells(transient), this.cells(transient + period))) yield transient++;
        return { transient: BigInt(transient), period: BigInt(period), synchrony };
      }
      if (at % STRIDE === 0) passed.set(key, [...alike, at]);
      yield at;
    }
    return undefined;
  }

  /** Return the flashes up to any step, or undefined if it is out of reach, yielding often. */
  *countFlashes(/** @type {bigint} */ late) {
    const early = this.earlyStep(late);
    if (early === undefined) return undefined;
    yield* this.extend(this.needs(late, early));
    return this.flashesUpTo(late, early);
  }

  /** Simulate as far as a step, yielding after each. */
  *extend(/** @type {number} */ last) {
    for (let at = this.#totals.length; at <= last; at = this.#totals.length) {
      const { cells, flashes } = step(this.#frontier, this.rules);
      this.#frontier = cells;
      this.#totals.push(this.#totals[at - 1] + flashes);
      if (at % STRIDE === 0) this.#checkpoints.push(cells);
      if (last - at < LOOKBACK) this.#remember(at, cells);
      yield at;
    }
  }

  cells(/** @type {number} */ at) {
    let cells = this.#recent.get(at);
    if (cells) return cells;
    cells = this.#checkpoints[Math.floor(at / STRIDE)];
    for (let next = at - (at % STRIDE) + 1; next <= at; next++) {
      cells = this.#recent.get(next) ?? step(cells, this.rules).cells;
      this.#remember(next, cells);
    }
    return cells;
  }

  flashesIn(/** @type {number} */ at) {
    return at ? this.#totals[at] - this.#totals[at - 1] : 0;
  }

  /**
   * Return the flashes in all steps up to a late one, whose early step is `early`.
   * @param {bigint} late
   * @param {number} early
   */
  flashesUpTo(late, early) {
    const total = BigInt(this.#totals[early]);
    if (!this.fate || late === BigInt(early)) return total;
    const [entry, period] = [Number(this.fate.transient), Number(this.fate.period)];
    const lap = BigInt(this.#totals[entry + period] - this.#totals[entry]);
    return total + ((late - BigInt(early)) / this.fate.period) * lap;
  }

  /** Return how far to simulate, so that `flashesUpTo` has the whole lap that it may need. */
  needs(/** @type {bigint} */ late, /** @type {number} */ early) {
    if (!this.fate || late === BigInt(early)) return early;
    return Math.max(early, Number(this.fate.transient + this.fate.period));
  }

  /** Return the steps between each cell's last two flashes, or 0 if it has not flashed twice. */
  rhythms(/** @type {number} */ at) {
    const [last, gaps] = [new Int32Array(this.start.length), new Uint8Array(this.start.length)];
    for (let past = at; past > Math.max(0, at - 2 * this.rules.base); past--) {
      const cells = this.cells(past);
      for (let cell = 0; cell < cells.length; cell++) {
        if (cells[cell] || gaps[cell]) continue;
        if (last[cell]) gaps[cell] = last[cell] - past;
        last[cell] = past;
      }
    }
    return gaps;
  }

  /** @type {(at: number, cells: Uint8Array) => void} */
  #remember(at, cells) {
    this.#recent.delete(at);
    this.#recent.set(at, cells);
    if (this.#recent.size > REMEMBERED) this.#recent.delete(this.#recent.keys().next().value ?? 0);
  }
}
