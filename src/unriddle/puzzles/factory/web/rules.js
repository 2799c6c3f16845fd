// What presses do to a machine.

import { sum } from "../../../_show/web/numbers.js";

/**
 * @typedef {object} Part the solver's answer
 * @property {"solved" | "unproved" | "impossible" | "unknown" | "absent"} status
 * @property {string | null} reason
 * @property {string[] | null} presses of each button
 */

/**
 * @typedef {object} Machine
 * @property {number} line
 * @property {boolean[] | null} lights
 * @property {number[][]} buttons
 * @property {string[]} targets
 * @property {[low: string, high: string][]} spans the values worth trying for each free variable
 * @property {[Part, Part]} parts
 */

/**
 * @param {Machine} machine
 * @param {bigint[]} presses of each button
 */
export function counters({ buttons, targets }, presses) {
  return targets.map((_, at) => sum(presses.filter((_, button) => buttons[button].includes(at))));
}

/**
 * Return the positions that are not as wanted, and those that no more presses can mend.
 * @param {Machine} machine
 * @param {number} part 0 for the lights, 1 for the counters
 * @param {bigint[]} presses
 */
export function faults(machine, part, presses) {
  const counts = counters(machine, presses);
  const positions = [...counts.keys()];
  if (part === 0) {
    const wrong = positions.filter((at) => (counts[at] % 2n === 1n) !== machine.lights?.[at]);
    return { wrong, overshot: [] };
  }
  const wrong = positions.filter((at) => counts[at] !== BigInt(machine.targets[at]));
  return { wrong, overshot: wrong.filter((at) => counts[at] > BigInt(machine.targets[at])) };
}

/** Return the solver's total for a part, if it has one. */
export function fewest(/** @type {Part} */ part) {
  return part.presses ? sum(part.presses.map(BigInt)) : undefined;
}
