// Whether the grid comes to flash as one, and its cycle. Both are told only when asked for.

import { isRevealed, setEditedAnswers } from "../../../_show/web/answers.js";
import { button, enable, statusLine } from "../../../_show/web/controls.js";
import { card } from "../../../_show/web/dom.js";
import { counted, grouped } from "../../../_show/web/numbers.js";

/** @import { Playback } from "./playback.js" */
/** @import { Timeline } from "./timeline.js" */

const QUESTION = "Will they ever all flash at once? Play on and see, or jump there.";

/**
 * @param {Playback} playback
 * @param {bigint} steps those of part 1
 * @param {(step: bigint) => void} go
 */
export function fateCard(playback, steps, go) {
  const status = statusLine();
  /** @type {WeakSet<Timeline>} an edit makes a new puzzle, with a new secret */
  const asked = new WeakSet();
  /** @type {{timeline: Timeline, key: "synchrony" | "transient"} | undefined} */
  let jump; // which waits for the search to end
  const ask = (/** @type {"synchrony" | "transient"} */ key) => () => {
    asked.add(playback.timeline);
    jump = { timeline: playback.timeline, key };
    show();
  };
  const unison = button("To synchrony", ask("synchrony"));
  const cycle = button("To the cycle", ask("transient"));

  function show() {
    const { timeline, searching, isEdited } = playback;
    const told = asked.has(timeline) || isRevealed();
    status.say(told ? fateInWords(playback) : QUESTION);
    enable(unison, !told || searching || timeline.fate?.synchrony);
    enable(cycle, !told || searching || timeline.fate);
    setEditedAnswers(isEdited ? editedAnswers(playback, steps) : undefined);
    if (searching || !jump) return;
    const to = jump.timeline === timeline ? timeline.fate?.[jump.key] : undefined;
    jump = undefined;
    if (typeof to === "bigint") go(to);
  }

  return { node: card("fate", "Its fate", [unison, cycle], status.node), show };
}

function fateInWords(/** @type {Playback} */ { timeline, searching, isEdited }) {
  const { fate, reach } = timeline;
  if (searching) return "Searching for the edited grid's cycle\u2026";
  if (!fate && isEdited)
    return `The edited grid does not repeat in its first ${grouped(reach)} steps.`;
  if (!fate) return "A limit stopped the solver before it found the cycle.";
  const grid = isEdited ? "The edited grid" : "The grid";
  const cycle = `repeats every ${counted(fate.period, "step")} from step ${grouped(fate.transient)}`;
  return fate.synchrony
    ? `${grid} first flashes as one in step ${grouped(fate.synchrony)}, and ${cycle}.`
    : `${grid} never flashes as one. It ${cycle}.`;
}

/** @type {(playback: Playback, steps: bigint) => string[]} */
function editedAnswers({ timeline, searching, editedFlashes }, steps) {
  const { fate, reach } = timeline;
  const unknown = searching
    ? "working it out\u2026"
    : `unknown (the grid does not repeat in the ${grouped(reach)} steps that this page takes)`;
  const flashes = `${editedFlashes} (flashes in ${counted(steps, "step")})`;
  const synchrony = fate?.synchrony
    ? `${fate.synchrony} (the first step in which every cell flashes)`
    : "none (the cells never all flash at once)";
  return [
    "For the edited grid:",
    `Part 1: ${editedFlashes === undefined ? unknown : flashes}`,
    `Part 2: ${fate ? synchrony : unknown}`,
  ];
}
