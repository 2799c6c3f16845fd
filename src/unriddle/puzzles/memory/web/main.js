// The memory game's page: step through the turns, see them all at once, and change the start.

import {
  button,
  enable,
  field,
  iconButton,
  numberField,
  statusLine,
} from "../../../_show/web/controls.js";
import { card, html, row, set } from "../../../_show/web/dom.js";
import { player } from "../../../_show/web/motion.js";
import { clamp, counted, grouped } from "../../../_show/web/numbers.js";
import { start } from "../../../_show/web/shell.js";
import { play } from "./rules.js";
import { scatterCard } from "./scatter.js";
import { stripView } from "./strip.js";

/**
 * @typedef {object} Data
 * @property {number[]} starts
 * @property {number} turn to open at
 * @property {number} opening turns in the scatter
 * @property {{turns: number, starts: number, number: number}} most
 */

start((/** @type {Data} */ { starts, turn, opening, most }) => {
  const game = { starts, turn, said: play(starts, most.turns) };
  const playing = player(
    "Play",
    () => 2.5,
    () => show(game.turn + 1) < most.turns,
  );
  const go = (/** @type {number} */ to) => {
    playing.pause();
    show(to);
  };
  const [strip, scatter] = [stripView(() => game, go), scatterCard(() => game, go, opening)];
  const status = statusLine();
  const back = iconButton("back", "Previous turn", () => go(game.turn - 1));
  const next = button("Next turn", () => go(game.turn + 1));
  const jump = numberField("Go to turn", 1n, BigInt(most.turns), (to) => go(Number(to)));
  const opener = field("Start with", (text) => {
    const words = text.split(/[\s,]+/).filter(Boolean);
    if (!words.length || !words.every((word) => /^\d+$/.test(word))) {
      return "Type whole numbers with commas between, as in 0,3,6.";
    }
    if (words.length > most.starts || words.some((word) => +word > most.number)) {
      return `The page takes ${grouped(most.starts)} numbers, each up to ${grouped(most.number)}.`;
    }
    restart(words.map(Number));
    return undefined;
  });
  const restore = button("Back to the input", () => restart(starts));
  const caveat = html("p", "note", "The answers below are still those of the input.");

  function restart(/** @type {number[]} */ numbers) {
    Object.assign(game, { starts: numbers, said: play(numbers, most.turns) });
    show(game.turn);
  }

  function show(/** @type {number} */ to) {
    game.turn = clamp(to, 1, most.turns);
    status.say(reason(game));
    enable(back, game.turn > 1);
    enable(next, game.turn < most.turns);
    jump.show(`${game.turn}`);
    opener.show(game.starts.join(","));
    restore.hidden = `${game.starts}` === `${starts}`;
    caveat.hidden = restore.hidden;
    strip.redraw();
    scatter.redraw();
    return game.turn;
  }

  show(turn);
  const controls = set(row(row(playing.node, back, next), jump.node), { class: "row spread" });
  const tools = [restore, set(opener.node, { "--field": "13em" })];
  return [card("", "Turn by turn", tools, strip.node, status.node, controls, caveat), scatter.node];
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
