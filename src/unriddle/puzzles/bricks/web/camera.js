// A view of the pile from above and to one side, with no perspective.

/** @import { Brick } from "./rules.js" */

const [SINE, COSINE] = [Math.sin(0.46), Math.cos(0.46)]; // of how steeply it looks down

export class Camera {
  angle = 0.62;
  scale = 20; // pixels to a cube's side
  /** The point of the pile that is in the middle of the picture. */
  target = [0, 0, 0];
  width = 1;
  height = 1;

  /** The pixels that a step along x, y and z moves a point, across and down. */
  get axes() {
    const [sin, cos] = [Math.sin(this.angle) * this.scale, Math.cos(this.angle) * this.scale];
    return { across: [cos, -sin, 0], down: [sin * SINE, cos * SINE, -COSINE * this.scale] };
  }

  /** The direction from the pile to the eye. */
  get towardsEye() {
    return [Math.sin(this.angle) * COSINE, Math.cos(this.angle) * COSINE, SINE];
  }

  /** Return a function from a point of the pile to its pixel. */
  projection() {
    const { across, down } = this.axes;
    const [[tx, ty, tz], left, top] = [this.target, this.width / 2, this.height / 2];
    /** @type {(x: number, y: number, z: number) => [number, number]} */
    return (x, y, z) => [
      left + across[0] * (x - tx) + across[1] * (y - ty),
      top + down[0] * (x - tx) + down[1] * (y - ty) + down[2] * (z - tz),
    ];
  }

  /**
   * Return the nearest brick under a pixel.
   * @param {number} x
   * @param {number} y
   * @param {Map<Brick, number>} bottoms
   */
  brickAt(x, y, bottoms) {
    const [{ across, down }, eye] = [this.axes, this.towardsEye];
    const [right, below] = [x - this.width / 2, y - this.height / 2];
    const through = this.target.map(
      (at, axis) => at + (right * across[axis] + below * down[axis]) / this.scale ** 2,
    );
    let [found, nearest] = [/** @type {Brick | undefined} */ (undefined), -Infinity];
    for (const [brick, bottom] of bottoms) {
      // The ray is inside the box while it is between each pair of faces.
      let [enters, leaves] = [-Infinity, Infinity];
      for (const [axis, at] of through.entries()) {
        const shift = axis === 2 ? bottom - brick.low[2] : 0;
        const ends = [brick.low, brick.high].map((end) => (end[axis] + shift - at) / eye[axis]);
        [enters, leaves] = [
          Math.max(enters, Math.min(...ends)),
          Math.min(leaves, Math.max(...ends)),
        ];
      }
      if (enters < leaves && leaves > nearest) [found, nearest] = [brick, leaves];
    }
    return found;
  }
}
