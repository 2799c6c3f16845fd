// The dominator tree. It grows upwards, as the pile does, so a brick topples all that is above it.

import { bindKeys, choice } from "../../../_show/web/controls.js";
import { card, html } from "../../../_show/web/dom.js";
import { clamp } from "../../../_show/web/numbers.js";
import { bindPointer, colour, dot, setType, surface } from "../../../_show/web/surface.js";

/** @import { Brick } from "./rules.js" */
/** @typedef {{brick?: Brick, parent?: Node, children: Node[], x: number, y: number}} Node */

const [NEAR_LEVELS, NEAR_LEAF] = [5, 48]; // the levels drawn near a brick, and a leaf's pixels
const FEW_NODES = 30;

/**
 * Give each node a depth as y, and as x its leaves' middle. Parents come before their children.
 * @param {Brick | undefined} root or the ground
 * @param {(brick: Brick | undefined, depth: number) => Brick[]} childrenOf
 */
function layOut(root, childrenOf) {
  /** @type {Node[]} */
  const nodes = [];
  /** @type {Node[]} */
  const stack = [{ brick: root, children: [], x: 0, y: 0 }];
  let leaves = 0;
  for (let node = stack.pop(); node; node = stack.pop()) {
    const [parent, y] = [node, node.y + 1];
    node.children = childrenOf(node.brick, y).map((brick) => ({
      brick,
      parent,
      children: [],
      x: 0,
      y,
    }));
    if (!node.children.length) node.x = leaves++;
    nodes.push(node);
    stack.push(...node.children);
  }
  for (const node of nodes.toReversed()) {
    if (node.children.length) node.x = (node.children[0].x + (node.children.at(-1)?.x ?? 0)) / 2;
  }
  return { nodes, leaves };
}

/**
 * @param {Brick[]} bricks
 * @param {() => Brick} now the picked one
 * @param {(brick: Brick) => void} pick
 */
export function treeCard(bricks, now, pick) {
  const grounded = bricks.filter((brick) => !brick.dominator);
  const childrenOf = (/** @type {Brick | undefined} */ brick) => brick?.dominated ?? grounded;
  const whole = layOut(undefined, childrenOf);
  let near = true;
  /** @type {{brick?: Brick, x: number, y: number, radius: number}[]} */
  let drawn = [];

  /** The picked brick, on its parent, with as much of its own branch as fits. */
  function nearby(/** @type {number} */ room) {
    const picked = now();
    let spare = room - 1;
    return layOut(picked.dominator, (brick, depth) => {
      if (depth === 1) return [picked];
      const shown = depth < NEAR_LEVELS + 1 ? childrenOf(brick).slice(0, spare + 1) : [];
      spare -= Math.max(0, shown.length - 1);
      return shown;
    });
  }

  const label = "The dominator tree. Arrows go to a parent, a child or a sibling";
  const view = surface("tree", label, (pen, width, height) => {
    const { nodes, leaves } = near ? nearby(Math.floor(width / NEAR_LEAF)) : whole;
    // A large tree is drawn by height, which spreads it better than depth.
    const byDepth = near || nodes.length < FEW_NODES;
    const level = (/** @type {Node} */ node) => (byDepth ? node.y : (node.brick?.z ?? 0));
    const top = Math.max(near ? 3 : 1, ...nodes.map(level));
    const pitch = Math.min(70, (width - 8) / leaves);
    const x = (/** @type {Node} */ node) => width / 2 + pitch * (node.x - (leaves - 1) / 2);
    const y = (/** @type {Node} */ node) => height - 14 - ((height - 40) * level(node)) / top;
    const picked = now();
    const inks = new Map([[picked, "amber"]]);
    for (const { brick } of nodes) {
      if (brick?.dominator && inks.has(brick.dominator)) inks.set(brick, "vermilion");
    }
    for (const node of nodes) {
      if (!node.parent || !node.brick) continue;
      const [from, bend] = [node.parent, (y(node) + y(node.parent)) / 2];
      pen.beginPath();
      pen.moveTo(x(from), y(from));
      pen.bezierCurveTo(x(from), bend, x(node), bend, x(node), y(node));
      pen.strokeStyle = colour(inks.get(node.brick) ?? "faint");
      pen.lineWidth = byDepth || inks.has(node.brick) ? 1.6 : 0.7;
      pen.stroke();
    }
    const inkOf = (/** @type {Node} */ node) => (node.brick && inks.get(node.brick)) ?? "muted";
    for (const node of nodes) dot(pen, x(node), y(node), 1.3, colour(inkOf(node)));
    // Where labels would collide, the picked brick's goes first, and then the largest branch's.
    const weight = (/** @type {Node} */ { brick }) =>
      brick === picked ? bricks.length + 1 : (brick?.falls ?? bricks.length);
    const label = labeller(pen, width, byDepth ? 0 : 12);
    drawn = nodes
      .toSorted((a, b) => weight(b) - weight(a))
      .map((node) => {
        const cut = node.y > 0 && node.children.length < childrenOf(node.brick).length;
        const text = node.brick ? `${node.brick.line}` : "the ground";
        const radius = label(text, x(node), y(node), inkOf(node), cut);
        return { brick: node.brick, x: x(node), y: y(node), radius };
      });
  });

  const go = (/** @type {Brick | undefined} */ brick) => brick && pick(brick);
  bindPointer(view.node, {
    tap(x, y) {
      const far = (/** @type {typeof drawn[0]} */ at) => Math.hypot(at.x - x, at.y - y) - at.radius;
      go(drawn.reduce((best, each) => (far(each) < far(best) ? each : best)).brick);
    },
  });
  const sibling = (/** @type {number} */ way) => () => {
    const family = childrenOf(now().dominator);
    go(family[family.indexOf(now()) + way]);
  };
  bindKeys(view.node, {
    ArrowUp: () => go(now().dominated[0]),
    ArrowDown: () => go(now().dominator),
    ArrowLeft: sibling(1),
    ArrowRight: sibling(-1),
  });
  const scope = choice(
    "How much",
    [
      ["Near", true],
      ["Whole", false],
    ],
    near,
    (chosen) => {
      near = chosen;
      view.redraw();
    },
  );
  const note =
    "A brick stands on the nearest one that it cannot do without, so each topples its branch.";
  const node = card(
    "dominators",
    "The dominator tree",
    [scope],
    view.node,
    html("p", "note", note),
  );
  return { node, redraw: view.redraw };
}

/**
 * Return a function that draws a label, unless it would come too near an earlier one. Its `cut`
 * says that some of the node's children are left out. It returns half the label's width, or 0.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {number} spacing pixels to keep between labels
 * @returns {(text: string, x: number, y: number, ink: string, cut: boolean) => number}
 */
function labeller(pen, width, spacing) {
  /** @type {{x: number, y: number, half: number}[]} */
  const placed = [];
  setType(pen, 12, "", "center", 650);
  return (text, wanted, y, ink, cut) => {
    const half = pen.measureText(text).width / 2 + 5;
    const x = clamp(wanted, half, width - half);
    const collides = (/** @type {typeof placed[0]} */ other) =>
      Math.abs(other.x - x) < other.half + half + spacing && Math.abs(other.y - y) < 20 + spacing;
    if (placed.some(collides)) return 0;
    placed.push({ x, y, half });
    pen.fillStyle = colour("muted");
    if (cut) pen.fillText("\u22ef", x, y - 18);
    pen.beginPath();
    pen.roundRect(x - half, y - 10, 2 * half, 20, 6);
    pen.fillStyle = colour(ink);
    pen.fill();
    pen.fillStyle = colour(ink === "amber" ? "on-amber" : "card");
    pen.fillText(text, x, y + 0.5);
    return half;
  };
}
