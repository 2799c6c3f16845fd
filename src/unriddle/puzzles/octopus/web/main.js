// The octopus page: the grid with its controls, its flashes, one cell, and its fate.

import { button, choice, enable, iconButton, statusLine } from "../../../_show/web/controls.js";
import { bringIntoView, card, fill, html, row, set, stat } from "../../../_show/web/dom.js";
import { numberField } from "../../../_show/web/fields.js";
import { player } from "../../../_show/web/motion.js";
import { counted, grouped, range } from "../../../_show/web/numbers.js";
import { start } from "../../../_show/web/shell.js";
import { flashChart, rhythmChart } from "./charts.js";
import { editedCells, editorView, positionOf } from "./editor.js";
import { fateCard } from "./fate.js";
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
 * @property {string} steps those of part 1
 * @property {string} options those that the command needs for this grid
 */

/** @type {(() => void)[]} */
const views = [];
const showAll = () => {
  for (const show of views) show();
};

start((/** @type {Data} */ { cells, rules, fate, step, steps, options }) => {
  const known = fate && {
    transient: BigInt(fate.transient),
    period: BigInt(fate.period),
    synchrony: fate.synchrony === null ? null : BigInt(fate.synchrony),
  };
  const playback = new Playback(
    Uint8Array.from(cells),
    rules,
    known ?? undefined,
    BigInt(steps),
    showAll,
  );
  const { node, go } = stageCard(playback, options);
  const outcome = fateCard(playback, BigInt(steps), go);
  views.push(outcome.show);
  const side = [flashesCard(playback, go), cellCard(playback), outcome.node];
  document.addEventListener("reveal", showAll);
  go(BigInt(step));
  return [node, html("div", "side", ...side)];
});

/** @typedef {(step: bigint) => boolean} Go returns whether the step is within reach */

/**
 * @param {Playback} playback
 * @param {string} options
 */
function stageCard(playback, options) {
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
    return playback.go(step < 0n ? 0n : step);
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
    const marks = { picked, edited: editedCells(playback) };
    if (waves.length) {
      const [{ energy, flashing }] = waves;
      return { levels: energy, kind: "energy", lit: rules.base, wave: new Set(flashing), ...marks };
    }
    if (kind === "rhythm") return { levels: timeline.rhythms(early), kind, lit: -1, ...marks };
    return { levels: timeline.cells(early), kind, lit: early ? 0 : -1, ...marks };
  }

  const pick = (/** @type {number} */ cell) => {
    playback.picked = cell;
    showAll();
  };
  const digits = range(Math.min(10, rules.base)).map((n) => [n, () => playback.edit(n)]);
  const grid = gridView(rules, scene, pick, Object.fromEntries(digits));
  const [status, editor] = [statusLine(), editorView(playback, options)];
  views.push(editor.show, () => {
    grid.redraw();
    status.say(playback.notice || caption(playback, kind));
    enable(back, playback.step || playback.waves.length);
  });
  const controls = set(row(row(play.node, back, forward, wave), paces), { class: "row spread" });
  controls.addEventListener("click", () => bringIntoView(status.node));
  return {
    node: card("stage", "The grid", [chooser], controls, status.node, grid.node, editor.node),
    go,
  };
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
    return `Steps between each cell's last two flashes${early < 20 ? ". Play on" : ""}.`;
  }
  if (!step) return "The start. Cells with the most energy will flash first.";
  const count = timeline.flashesIn(early);
  const all = count === timeline.start.length;
  return `In step ${grouped(step)}, ${all ? "every cell flashes" : flashes(count)}.`;
}

/** @type {(playback: Playback, go: Go) => HTMLElement} */
function flashesCard(playback, go) {
  const stats = row();
  const jump = numberField("Go to step", [0n], (step) => (go(step) ? undefined : playback.notice));
  const chart = flashChart(
    () => playback,
    (steps) => go(playback.step + BigInt(steps)),
  );
  views.push(() => {
    const { step, early, timeline } = playback;
    const now = stat("Flashes in it", grouped(timeline.flashesIn(early)));
    const total = stat("Flashes so far", grouped(timeline.flashesUpTo(step, early)));
    fill(stats, stat("Step", grouped(step)), now, total);
    jump.show(`${playback.wanted}`);
    chart.redraw();
  });
  return card("flashes", "Flashes per step", [jump.node], stats, chart.node);
}

/** @param {Playback} playback */
function cellCard(playback) {
  const [title, chart] = [html("span"), rhythmChart(() => playback)];
  views.push(() => {
    fill(title, `The rhythm of cell ${positionOf(playback)}`);
    chart.redraw();
  });
  return card("cell", title, [], chart.node);
}
