// The memory game's page: step through the turns, see them all at once, and change the start.

import { isRevealed, setEditedAnswers } from "../../../_show/web/answers.js";
import { button, enable, iconButton, statusLine } from "../../../_show/web/controls.js";
import { card, fill, html, row, set } from "../../../_show/web/dom.js";
import { field, numberField } from "../../../_show/web/fields.js";
import { inSlices, player } from "../../../_show/web/motion.js";
import { clamp, counted, grouped } from "../../../_show/web/numbers.js";
import { start } from "../../../_show/web/shell.js";
import { readStarts } from "./reading.js";
import { play, playing } from "./rules.js";
import { scatterCard } from "./scatter.js";
import { stripView } from "./strip.js";

/**
 * @typedef {object} Data
 * @property {number[]} starts
 * @property {number} turn to open at
 * @property {[number, number]} parts the turns that they ask about
 * @property {{turns: number, starts: number, number: number}} most
 */

start((/** @type {Data} */ { starts, turn, parts, most }) => {
  const game = { starts, turn, said: play(starts, most.turns) };
  const autoplay = player(
    "Play",
    () => 2.5,
    () => show(game.turn + 1) < most.turns,
  );
  const go = (/** @type {number} */ to) => {
    autoplay.pause();
    show(to);
  };
  const [strip, scatter] = [stripView(() => game, go), scatterCard(() => game, go, parts[0])];
  const status = statusLine();
  const back = iconButton("back", "Previous turn", () => go(game.turn - 1));
  const next = button("Next turn", () => go(game.turn + 1));
  const jump = numberField("Go to turn", [1n, BigInt(most.turns)], (to) => go(Number(to)));
  const opener = field("Start with", (text) => {
    const read = readStarts(text);
    if ("problem" in read) return read.problem;
    const { numbers } = read;
    if (numbers.length > most.starts || numbers.some((each) => each > most.number)) {
      return `The page takes ${grouped(most.starts)} numbers, each up to ${grouped(most.number)}.`;
    }
    restart(numbers, read.doubt);
    return undefined;
  });
  const restore = button("Back to the input", () => restart(starts));
  const doubt = html("p", { class: "note", role: "alert", hidden: true });
  const isEdited = () => `${game.starts}` !== `${starts}`;
  let stopSolving = () => {};

  function restart(/** @type {number[]} */ numbers, remark = "") {
    Object.assign(game, { starts: numbers, said: play(numbers, most.turns) });
    fill(doubt, remark).hidden = !remark;
    show(game.turn);
    solveEdited();
  }

  /** Part 2 takes a few seconds and 120 MB, so it waits until the answers are asked for. */
  function solveEdited() {
    stopSolving();
    if (!isEdited() || !isRevealed()) return setEditedAnswers(undefined);
    const tell = (/** @type {number | string} */ second) => {
      const lines = [game.said[parts[0]], second].map(
        (said, at) => `Part ${at + 1}: ${said} (the number said on turn ${grouped(parts[at])})`,
      );
      setEditedAnswers([`For the start ${game.starts.join(", ")}:`, ...lines]);
    };
    stopSolving = inSlices(playing(game.starts, parts[1]), tell, () =>
      tell("working it out\u2026"),
    );
  }

  function show(/** @type {number} */ to) {
    game.turn = clamp(to, 1, most.turns);
    status.say(reason(game));
    enable(back, game.turn > 1);
    enable(next, game.turn < most.turns);
    jump.show(`${game.turn}`);
    opener.show(game.starts.join(","));
    enable(restore, isEdited());
    strip.redraw();
    scatter.redraw();
    return game.turn;
  }

  show(turn);
  document.addEventListener("reveal", solveEdited);
  // The status line grows and shrinks, so it goes under the buttons.
  const controls = set(row(row(autoplay.node, back, next), jump.node), { class: "row spread" });
  const opening = html("div", "row start", opener.node, restore);
  return [
    card("turns", "Turn by turn", [], strip.node, controls, status.node, opening, doubt),
    scatter.node,
  ];
});

/** @param {{starts: number[], turn: number, said: Float64Array}} game */
function reason({ starts, turn, said }) {
  const says = `Turn ${grouped(turn)} says ${said[turn]}`;
  if (turn <= starts.length) return `${says}, a starting number.`;
  const [last, age] = [said[turn - 1], said[turn]];
  if (!age) return `${says}, because ${last} was new on turn ${grouped(turn - 1)}.`;
  const both = `turns ${grouped(turn - 1)} and ${grouped(turn - 1 - age)}`;
  return `${says}, because ${last} was said on ${both}, which are ${counted(age, "turn")} apart.`;
}
