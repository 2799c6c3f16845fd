// The pile's card: watch it settle, turn it, zoom, climb, and pick a brick.

import { bindKeys, button, iconButton } from "../../../_show/web/controls.js";
import { card, html, row, set } from "../../../_show/web/dom.js";
import { tween } from "../../../_show/web/motion.js";
import { clamp } from "../../../_show/web/numbers.js";
import { bindPointer, surface } from "../../../_show/web/surface.js";
import { Camera } from "./camera.js";
import { paintPile } from "./painter.js";
import { columnsOf, settle, tallness } from "./rules.js";

/** @import { Scene } from "./painter.js" */
/** @import { Brick } from "./rules.js" */

const LEVELS_IN_VIEW = 22;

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
    seeThrough: true,
    ground: [low, high],
  };
  const camera = new Camera();
  camera.target = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, summit / 2];
  let closeness = 1;
  let stopFall = () => {};

  const height = html("input", { type: "range", min: 1, max: summit, "aria-label": "Height" });
  const label = "The pile. Arrows turn it and climb it; plus and minus zoom";
  const view = surface("tower", label, (pen, width, tall) => {
    const levels = Math.min(summit + 3, LEVELS_IN_VIEW) + breadth / 2;
    const scale = closeness * Math.min(width / breadth, (1.25 * tall) / levels, 60);
    Object.assign(camera, { width, height: tall, scale });
    paintPile(pen, camera, scene);
  });

  function look({ turn = 0, zoom = 1, z = camera.target[2] }) {
    camera.angle += turn;
    closeness = clamp(closeness * zoom, Math.min(0.5, LEVELS_IN_VIEW / summit), 4 + breadth / 4);
    camera.target[2] = clamp(z, 1, summit);
    height.value = `${Math.round(camera.target[2])}`;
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
  const climb = (/** @type {number} */ pixels) =>
    look({ z: camera.target[2] + pixels / camera.scale });
  height.addEventListener("input", () => look({ z: Number(height.value) }));
  bindPointer(view.node, {
    drag(across, down) {
      look({ turn: -across / 120 });
      climb(1.1 * down);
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
    ArrowUp: () => climb(60),
    ArrowDown: () => climb(-60),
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
  const tools = [set(through, { "aria-pressed": true }), button("Watch it settle", replay)];
  return {
    node: card("pile", "The pile", tools, html("div", "window", view.node, moves, height)),

    /** Drop the bricks from where they were given, as the view climbs with those that land. */
    settleAll(/** @type {() => void} */ done) {
      scene.marks = new Map();
      const tall = summit > LEVELS_IN_VIEW;
      const floor = Math.min(summit / 2, LEVELS_IN_VIEW / 3);
      const follow = (/** @type {number} */ share) => {
        look({ z: floor + (tall ? share * share * (summit - floor) : 0) });
        if (share === 1) done();
      };
      fall((brick) => brick.low[2], atRest, tall ? 6000 : 1500, follow);
    },

    /**
     * Show the pile at rest or, with a brick pulled out, coming to rest again.
     * @param {Map<Brick, string>} marks
     * @param {Brick} [pulled]
     */
    show(marks, pulled) {
      Object.assign(scene, { marks, pulled });
      stopFall();
      scene.bottoms = atRest;
      if (pulled) fall((brick) => brick.z, settle(columns, pulled), 900);
      view.redraw();
    },

    /** Climb to a brick, unless it is well in view. */
    find(/** @type {Brick} */ brick) {
      const hidden = Math.abs(brick.z - camera.target[2]) * camera.scale > camera.height / 3;
      const near = summit > LEVELS_IN_VIEW ? brick.z + LEVELS_IN_VIEW / 6 : summit / 2;
      look(hidden ? { z: closeness > 1 ? brick.z : near } : {});
    },
  };
}
