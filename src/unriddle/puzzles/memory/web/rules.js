// The game by its rule.

const BATCH = 1 << 16; // turns between yields

/**
 * Play the game, yielding often, and return the last number said.
 * @param {number[]} starts
 * @param {number} turns
 * @param {Float64Array} [said] is filled by turn
 */
export function* playing(starts, turns, said) {
  const lastSaid = new Int32Array(turns);
  /** @type {Map<number, number>} starting numbers too large to be a gap */
  const lastLarge = new Map();
  let latest = { number: 0, age: 0 };

  /** Engines make a plain function's loop faster than a generator's. */
  function batch(/** @type {number} */ first, /** @type {number} */ last) {
    let { number, age } = latest;
    for (let turn = first; turn <= last; turn++) {
      number = turn <= starts.length ? starts[turn - 1] : age;
      const before = number < turns ? lastSaid[number] : lastLarge.get(number);
      if (number < turns) lastSaid[number] = turn;
      else lastLarge.set(number, turn);
      if (said) said[turn] = number;
      age = before ? turn - before : 0;
    }
    return { number, age };
  }

  for (let first = 1; first <= turns; first += BATCH) {
    latest = batch(first, Math.min(turns, first + BATCH - 1));
    yield;
  }
  return latest.number;
}

/**
 * Return the number said on each turn, by turn. Place 0 is unused.
 * @param {number[]} starts
 * @param {number} turns
 */
export function play(starts, turns) {
  const said = new Float64Array(turns + 1);
  for (const _ of playing(starts, turns, said));
  return said;
}
