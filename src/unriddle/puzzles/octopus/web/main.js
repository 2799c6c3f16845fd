// The octopus page: the grid with its controls, its flashes, one cell, and its fate.

import {
  button,
  choice,
  enable,
  iconButton,
  numberField,
  statusLine,
} from "../../../_show/web/controls.js";
import { card, fill, html, row, set, stat } from "../../../_show/web/dom.js";
import { player } from "../../../_show/web/motion.js";
import { clamp, counted, grouped, range } from "../../../_show/web/numbers.js";
import { isRevealed, start } from "../../../_show/web/shell.js";
import { flashChart, rhythmChart } from "./charts.js";
import { gridView } from "./grid.js";
import { Playback } from "./playback.js";

/** @import { Scene } from "./grid.js" */
/** @import { Rules } from "./rules.js" */

/**
 * @typedef {object} Data
 * @property {number[]} cells
 * @property {Rules} rules
 * @property {{transient: string, period: string, synchrony: string | null} | null} fate
 * @property {string} step to open at
 */

/** @type {(() => void)[]} */
const views = [];
const showAll = () => {
  for (const show of views) show();
};

start((/** @type {Data} */ { cells, rules, fate, step }) => {
  const known = fate && {
    transient: BigInt(fate.transient),
    period: BigInt(fate.period),
    synchrony: fate.synchrony === null ? null : BigInt(fate.synchrony),
  };
  const playback = new Playback(Uint8Array.from(cells), rules, known ?? undefined, showAll);
  const { node, go } = stageCard(playback);
  const side = [flashesCard(playback, go), cellCard(playback), fateCard(playback, go)];
  document.addEventListener("reveal", showAll);
  go(BigInt(step));
  return [node, html("div", "side", ...side)];
});

/** @typedef {(step: bigint) => void} Go */

/** @param {Playback} playback */
function stageCard(playback) {
  const { rules } = playback.given;
  /** @type {Scene["kind"]} */
  let kind = "energy";
  let pace = 8; // a cell then flashes about once a second, and under three times at the fastest
  const play = player(
    "Play",
    () => pace,
    () => playback.go(playback.step + 1n),
  );
  const go = (/** @type {bigint} */ step) => {
    play.pause();
    playback.go(step < 0n ? 0n : step);
  };
  const back = iconButton("back", "Step back", () =>
    go(playback.step - BigInt(!playback.waves.length)),
  );
  const forward = iconButton("next", "Step forward", () => go(playback.step + 1n));
  const wave = button("Next wave", () => {
    play.pause();
    playback.nextWave();
  });
  const paces = choice(
    "Steps a second",
    [
      ["Slow", 2],
      ["Steady", 8],
      ["Fast", 20],
    ],
    pace,
    (value) => {
      pace = value;
    },
  );
  /** @type {[string, Scene["kind"]][]} */
  const kinds = [
    ["Energy", "energy"],
    ["Rhythm", "rhythm"],
  ];
  const chooser = choice("What the cells show", kinds, kind, (value) => {
    kind = value;
    showAll();
  });

  /** @returns {Scene} */
  function scene() {
    const { timeline, early, picked, waves } = playback;
    if (waves.length) {
      const [{ energy, flashing }] = waves;
      return { levels: energy, kind: "energy", lit: rules.base, wave: new Set(flashing), picked };
    }
    if (kind === "rhythm") return { levels: timeline.rhythms(early), kind, lit: -1, picked };
    return { levels: timeline.cells(early), kind, lit: early ? 0 : -1, picked };
  }

  const pick = (/** @type {number} */ cell) => {
    playback.picked = cell;
    showAll();
  };
  const digits = range(Math.min(10, rules.base)).map((n) => [n, () => playback.edit(n)]);
  const grid = gridView(rules, scene, pick, Object.fromEntries(digits));
  const status = statusLine();
  views.push(() => {
    grid.redraw();
    status.say(playback.notice || caption(playback, kind));
    enable(back, playback.step || playback.waves.length);
  });
  const controls = set(row(row(play.node, back, forward, wave), paces), { class: "row spread" });
  return { node: card("stage", "The grid", [chooser], controls, grid.node, status.node), go };
}

/**
 * @param {Playback} playback
 * @param {Scene["kind"]} kind
 */
function caption({ step, early, timeline, waves, wavesDone }, kind) {
  const flashes = (/** @type {number} */ count) => counted(count, "cell flashes", "cells flash");
  if (waves.length) {
    const wave = `wave ${wavesDone + 1} of ${wavesDone + waves.length}`;
    return `Step ${grouped(step + 1n)}, ${wave}: ${flashes(waves[0].flashing.length)}.`;
  }
  if (kind === "rhythm") {
    return `The steps between each cell's last two flashes${early < 20 ? ". Play on to see them" : ""}.`;
  }
  if (!step) return "The start. Cells with the most energy will flash first.";
  const count = timeline.flashesIn(early);
  const all = count === timeline.start.length;
  return `In step ${grouped(step)}, ${all ? "every cell flashes" : flashes(count)}.`;
}

/** @type {(playback: Playback, go: Go) => HTMLElement} */
function flashesCard(playback, go) {
  const stats = row();
  const jump = numberField("Go to step", 0n, undefined, go);
  const chart = flashChart(
    () => playback,
    (steps) => go(playback.step + BigInt(steps)),
  );
  views.push(() => {
    const { step, early, timeline } = playback;
    const now = stat("Flashes in it", grouped(timeline.flashesIn(early)));
    const total = stat("Flashes so far", grouped(timeline.flashesUpTo(step, early)));
    fill(stats, stat("Step", grouped(step)), now, total);
    jump.show(`${step}`);
    chart.redraw();
  });
  return card("flashes", "Flashes per step", [jump.node], stats, chart.node);
}

/** @param {Playback} playback */
function cellCard(playback) {
  const { base, shape } = playback.given.rules;
  const level = () => playback.timeline.start[playback.picked];
  const edit = (/** @type {number} */ to) => playback.edit(clamp(to, 0, base - 1));
  const typed = numberField("Starts at", 0n, BigInt(base - 1), (value) => edit(Number(value)));
  const less = iconButton("minus", "Start lower", () => edit(level() - 1));
  const more = iconButton("plus", "Start higher", () => edit(level() + 1));
  const [title, chart] = [html("span"), rhythmChart(() => playback)];
  views.push(() => {
    let rest = playback.picked;
    const position = shape.toReversed().map((side) => {
      const at = rest % side;
      rest = (rest - at) / side;
      return at;
    });
    fill(title, `The rhythm of cell (${position.reverse().join(", ")})`);
    typed.show(`${level()}`);
    enable(less, level() > 0);
    enable(more, level() < base - 1);
    chart.redraw();
  });
  return card("cell", title, [typed.node, less, more], chart.node);
}

/** @type {(playback: Playback, go: Go) => HTMLElement} */
function fateCard(playback, go) {
  const status = statusLine();
  let asked = false;
  const ask = (/** @type {"synchrony" | "transient"} */ key) => () => {
    asked = true;
    go(playback.timeline.fate?.[key] ?? playback.step);
  };
  const [unison, cycle] = [
    button("To synchrony", ask("synchrony")),
    button("To the cycle", ask("transient")),
  ];
  const restore = button("Undo the edits", () => playback.restore());
  views.push(() => {
    const edited = playback.timeline !== playback.given;
    const told = asked || edited || isRevealed();
    const { fate } = playback.timeline;
    const question = "Will they ever all flash at once? Jump there, or edit a cell and see.";
    status.say(told ? fateInWords(playback, edited) : question);
    enable(unison, !told || fate?.synchrony);
    enable(cycle, !told || fate);
    restore.hidden = !edited;
  });
  return card("fate", "Its fate", [unison, cycle, restore], status.node);
}

/** @type {(playback: Playback, edited: boolean) => string} */
function fateInWords({ timeline, searching }, edited) {
  const { fate, reach } = timeline;
  if (searching) return "Searching for the edited grid's cycle\u2026";
  if (!fate && edited) return `No repeat of the edited grid was found in ${grouped(reach)} steps.`;
  if (!fate) return "A limit stopped the solver before it found the cycle.";
  const grid = edited ? "The edited grid" : "The grid";
  const cycle = `repeats every ${counted(fate.period, "step")} from step ${grouped(fate.transient)}`;
  return fate.synchrony
    ? `${grid} first flashes as one in step ${grouped(fate.synchrony)}, and ${cycle}.`
    : `${grid} never flashes as one. It ${cycle}.`;
}
