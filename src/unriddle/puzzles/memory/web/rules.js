// The game by its rule.

/**
 * Return the number said on each turn, by turn. Place 0 is unused.
 * @param {number[]} starts
 * @param {number} turns
 */
export function play(starts, turns) {
  const said = new Float64Array(turns + 1);
  const lastSaid = new Int32Array(turns);
  /** @type {Map<number, number>} starting numbers too large to be a gap */
  const lastLarge = new Map();
  let age = 0;
  for (let turn = 1; turn <= turns; turn++) {
    const number = turn <= starts.length ? starts[turn - 1] : age;
    const before = number < turns ? lastSaid[number] : lastLarge.get(number);
    if (number < turns) lastSaid[number] = turn;
    else lastLarge.set(number, turn);
    said[turn] = number;
    age = before ? turn - before : 0;
  }
  return said;
}
