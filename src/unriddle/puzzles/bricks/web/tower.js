// The pile's card: watch it settle, turn it, zoom, pan, and pick a brick.

import { bindKeys, button, iconButton } from "../../../_show/web/controls.js";
import { bringIntoView, card, html, row, set } from "../../../_show/web/dom.js";
import { tween } from "../../../_show/web/motion.js";
import { clamp } from "../../../_show/web/numbers.js";
import { bindPointer, surface } from "../../../_show/web/surface.js";
import { Camera } from "./camera.js";
import { paintPile } from "./painter.js";
import { columnsOf, settle, startingBottoms, tallness } from "./rules.js";

/** @import { Scene } from "./painter.js" */
/** @import { Brick } from "./rules.js" */

const LEVELS_IN_VIEW = 22;
const MOST_SOLID = 60; // bricks; a larger pile buries the picked one, so it starts see-through

/**
 * @param {Brick[]} bricks
 * @param {(brick: Brick) => void} pick
 * @param {() => void} replay asked for when the pile is to fall again
 */
export function towerCard(bricks, pick, replay) {
  const low = [0, 1].map((axis) => Math.min(...bricks.map((each) => each.low[axis])) - 1);
  const high = [0, 1].map((axis) => Math.max(...bricks.map((each) => each.high[axis])) + 1);
  const summit = Math.max(...bricks.map((each) => each.z + tallness(each)));
  const breadth = Math.hypot(high[0] - low[0], high[1] - low[1]);
  const atRest = new Map(bricks.map((brick) => [brick, brick.z]));
  const columns = columnsOf(bricks);
  /** @type {Scene} */
  const scene = {
    columns,
    bottoms: atRest,
    marks: new Map(),
    seeThrough: bricks.length > MOST_SOLID,
    ground: [low, high],
  };
  const camera = new Camera();
  const middle = [0, 1].map((axis) => (low[axis] + high[axis]) / 2);
  const tall = summit > LEVELS_IN_VIEW;
  const usualLevels = Math.min(summit, LEVELS_IN_VIEW);
  camera.target = [...middle, summit / 2];
  let levels = usualLevels; // that fit the picture before any zoom
  let closeness = 1;
  let anchor = middle; // the x and y that zooming leaves where they are in the picture
  let stopFall = () => {};

  const slider = html("input", { type: "range", min: 1, max: summit, "aria-label": "Height" });
  const label = "The pile. Arrows turn it and pan up and down; plus and minus zoom";
  const view = surface("tower", label, (pen, width, height) => {
    Object.assign(camera, { width, height });
    aim();
    paintPile(pen, camera, scene);
  });

  function aim() {
    const fitted = Math.min(
      camera.width / breadth,
      (1.08 * camera.height) / (levels + 1 + breadth / 2),
    );
    camera.scale = closeness * Math.min(fitted, 60);
    for (const axis of [0, 1]) {
      camera.target[axis] = anchor[axis] + (middle[axis] - anchor[axis]) / Math.max(1, closeness);
    }
  }

  function look({ turn = 0, zoom = 1, z = camera.target[2] }) {
    camera.angle += turn;
    closeness = clamp(closeness * zoom, Math.min(0.5, LEVELS_IN_VIEW / summit), 4 + breadth / 4);
    camera.target[2] = clamp(z, 1, Math.max(summit, levels));
    slider.value = `${Math.round(camera.target[2])}`;
    aim();
    view.redraw();
  }

  /**
   * Let the bricks fall together, each until it is where it ends.
   * @param {(brick: Brick) => number} from
   * @param {Map<Brick, number>} to
   * @param {number} milliseconds
   * @param {(share: number) => void} [follow]
   */
  function fall(from, to, milliseconds, follow) {
    const furthest = Math.max(0, ...[...to].map(([brick, end]) => from(brick) - end));
    stopFall();
    stopFall = tween(milliseconds, (share) => {
      const drop = furthest * share * share;
      const now = [...to].map(([brick, end]) => [brick, Math.max(end, from(brick) - drop)]);
      scene.bottoms = new Map(/** @type {[Brick, number][]} */ (now));
      follow?.(share);
      view.redraw();
    });
  }

  const turn = (/** @type {number} */ way) => () => look({ turn: (way * Math.PI) / 10 });
  const zoom = (/** @type {number} */ way) => () => look({ zoom: 1.4 ** way });
  const panUp = (/** @type {number} */ pixels) =>
    look({ z: camera.target[2] + pixels / camera.scale });
  slider.addEventListener("input", () => look({ z: Number(slider.value) }));
  bindPointer(view.node, {
    drag(across, down) {
      look({ turn: -across / 120 });
      panUp(1.1 * down);
    },
    zoom: (factor) => look({ zoom: factor }),
    tap(x, y) {
      // A marked brick that shows through the others is picked before them.
      const marked = [...scene.bottoms].filter(
        ([each]) => scene.seeThrough && scene.marks.has(each),
      );
      const brick = camera.brickAt(x, y, new Map(marked)) ?? camera.brickAt(x, y, scene.bottoms);
      if (brick) pick(brick);
    },
  });
  bindKeys(view.node, {
    ArrowLeft: turn(1),
    ArrowRight: turn(-1),
    ArrowUp: () => panUp(60),
    ArrowDown: () => panUp(-60),
    "+": zoom(1),
    "=": zoom(1),
    "-": zoom(-1),
  });
  const through = button("See through", () => {
    scene.seeThrough = !scene.seeThrough;
    set(through, { "aria-pressed": scene.seeThrough });
    view.redraw();
  });
  const moves = row(
    iconButton("left", "Turn left", turn(1)),
    iconButton("right", "Turn right", turn(-1)),
    iconButton("minus", "Zoom out", zoom(-1)),
    iconButton("plus", "Zoom in", zoom(1)),
  );
  const tools = [
    set(through, { "aria-pressed": scene.seeThrough }),
    button("Watch it settle", replay),
  ];
  return {
    node: card(
      "pile",
      "The pile",
      tools,
      html("div", "window", html("div", "frame", view.node), moves, html("div", "height", slider)),
    ),

    /**
     * Drop the bricks from where they were given, starting with all of them in the picture. The
     * view closes in on a low pile as it shrinks, and pans up a tall one with the bricks that land.
     */
    settleAll(/** @type {() => void} */ done) {
      const start = startingBottoms(bricks, LEVELS_IN_VIEW);
      const topOf = (/** @type {Map<Brick, number>} */ bottoms) =>
        Math.max(...[...bottoms].map(([brick, bottom]) => bottom + tallness(brick)));
      const [sky, floor] = [topOf(start), LEVELS_IN_VIEW / 3];
      const follow = (/** @type {number} */ share) => {
        const far = 1 - clamp(5 * share - 0.5, 0, 1);
        levels = tall ? usualLevels * (sky / usualLevels) ** far : topOf(scene.bottoms);
        const landing = floor + share * share * (summit - floor);
        look({ z: tall && far < 1 ? Math.max(landing, far && levels / 2) : levels / 2 });
        if (share === 1) done();
      };
      [scene.marks, closeness] = [new Map(), 1];
      bringIntoView(view.node);
      fall((brick) => start.get(brick) ?? 0, atRest, tall ? 7000 : 2000, follow);
    },

    /**
     * Show the pile at rest or, with a brick pulled out, coming to rest again.
     * @param {Map<Brick, string>} marks
     * @param {Brick} [pulled]
     */
    show(marks, pulled) {
      Object.assign(scene, { marks, pulled });
      stopFall();
      [scene.bottoms, levels] = [atRest, usualLevels];
      if (pulled) fall((brick) => brick.z, settle(columns, pulled), 900);
      view.redraw();
    },

    /** Move the view to a brick, unless it is well in the picture. */
    find(/** @type {Brick} */ brick) {
      const centre = [0, 1].map((axis) => (brick.low[axis] + brick.high[axis]) / 2);
      const z = brick.z + Math.min(tallness(brick), 4) / 2;
      aim();
      const [x, y] = camera.projection()(centre[0], centre[1], z);
      const lost =
        Math.max(Math.abs(x / camera.width - 0.5), Math.abs(y / camera.height - 0.5)) > 0.36;
      if (lost || closeness <= 1) anchor = centre;
      const unzoomed = tall ? brick.z + LEVELS_IN_VIEW / 6 : summit / 2;
      look(lost || !(tall || closeness > 1) ? { z: closeness > 1 ? z : unzoomed } : {});
    },
  };
}
