// The bricks page: the pile, the picked brick, and the dominator tree.

import { isRevealed } from "../../../_show/web/answers.js";
import { button, statusLine } from "../../../_show/web/controls.js";
import { card, fill, html, legend, row } from "../../../_show/web/dom.js";
import { numberField } from "../../../_show/web/fields.js";
import { counted } from "../../../_show/web/numbers.js";
import { start } from "../../../_show/web/shell.js";
import { linkBricks, toppledBy } from "./rules.js";
import { towerCard } from "./tower.js";
import { treeCard } from "./tree.js";

/** @import { Brick, Record } from "./rules.js" */

const NAMED = 12; // bricks in a list

start((/** @type {{bricks: Record[], picked: number}} */ data) => {
  const bricks = linkBricks(data.bricks);
  let picked = bricks[data.picked];
  let pulled = false;
  const [title, facts, status] = [html("span"), html("dl", "facts"), statusLine()];
  const tower = towerCard(bricks, pick, () => {
    pick(picked);
    tower.settleAll(() => pick(picked));
  });
  const tree = treeCard(bricks, () => picked, pick);
  const byLine = numberField("Line", [1n], (line) => {
    const brick = bricks.find((each) => each.line === Number(line));
    return brick ? pick(brick) : `There is no brick on line ${line}.`;
  });
  const pull = button("", () => show(!pulled), "primary");

  function pick(/** @type {Brick} */ brick) {
    picked = brick;
    show(false);
  }

  /** @type {(some: Brick[], none: string) => HTMLElement} */
  function links(some, none) {
    const link = (/** @type {Brick} */ each) =>
      button(`${each.line}`, () => {
        pick(each);
        pull.focus();
      });
    const more = some.length > NAMED && `and ${some.length - NAMED} more`;
    return html("dd", "row", ...some.slice(0, NAMED).map(link), more, !some.length && none);
  }

  function show(/** @type {boolean} */ out) {
    pulled = out;
    const { line, text, z, supports, holds, falls } = picked;
    /** @type {Map<Brick, string>} */
    const marks = new Map([[picked, "amber"]]);
    for (const each of supports) marks.set(each, "blue");
    for (const each of holds) marks.set(each, "held");
    if (pulled) for (const each of toppledBy(picked)) marks.set(each, "falling");
    tower.show(marks, pulled ? picked : undefined);
    tower.find(picked);
    tree.redraw();
    fill(title, `Brick ${line}`);
    byLine.show(`${line}`);
    fill(pull, pulled ? "Put it back" : "Pull it out");
    const term = (/** @type {string} */ name) => html("dt", {}, name);
    fill(
      facts,
      term("Given as"),
      html("dd", {}, text),
      term("Lands at"),
      html("dd", {}, `height ${z}`),
    );
    facts.append(term("Rests on"), links(supports, "the ground"));
    facts.append(term("Holds"), links(holds, "nothing"));
    if (!pulled && !isRevealed()) status.say("Pull it out, and see what falls.");
    else if (falls)
      status.say(`Without it, ${counted(falls, "other falls", "others fall")}.`, "bad");
    else status.say("Nothing falls without it, so it is safe.", "good");
  }

  document.addEventListener("reveal", () => show(pulled));
  show(false);
  const key = { picked: "amber", "it rests on": "blue", "it holds": "held", falls: "falling" };
  tower.node.append(legend(key));
  const brick = card("brick", title, [byLine.node], row(pull, status.node), facts);
  return [tower.node, html("div", "side", brick, tree.node)];
});
