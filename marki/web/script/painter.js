// Paints the frames that marki/web/encoder.py lists, of each only the patches that have changed.

import { CALLS, SPRITES } from "./calls.js";

const FAR = 32767; // pixels: no canvas is wider

function around(points, margin) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    box[0] = Math.min(box[0], Math.floor(x - margin - 2));
    box[1] = Math.min(box[1], Math.floor(y - margin - 2));
    box[2] = Math.max(box[2], Math.ceil(x + margin + 2));
    box[3] = Math.max(box[3], Math.ceil(y + margin + 2));
  }
  return box;
}

const ofRect = ([left, top, width, height]) => [left, top, left + width, top + height];
const ofLine = (start, end, _colour, width) => around([start, end], width);
const meet = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
const union = (a, b) => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.max(a[2], b[2]),
  Math.max(a[3], b[3]),
];
const reach = (picture) => Math.max(picture.width, picture.height) / 2;

// The left, top, right and bottom of what a call can change. One with no entry may change anything.
const EXTENTS = {
  text: (_text, [x, y], _face, size, _ink, width) =>
    ofRect([x - size, y - size, width + 2 * size, 2 * size]),
  fill: ofRect,
  picture: ofRect,
  polygon: (corners) => around(corners, 0),
  line: ofLine,
  stroke: ofLine,
  polyline: (points, _colour, width) => around(points, width),
  ring: (centre, radius) => around([centre], radius),
  arc: (centre, radius, _angles, _colour, width) => around([centre], radius + width),
  sprite: ({ width, height }, [x, y]) =>
    ofRect([Math.round(x - width / 2), Math.round(y - height / 2), width, height]),
  stamp: ([picture], _choices, xs, ys) =>
    around(
      xs.map((x, at) => [x, ys[at]]),
      reach(picture),
    ),
};

/** The extents in which two frames differ. Calls that both have may still come in another order. */
function changes(before, now) {
  const [inBefore, inNow] = [new Set(before), new Set(now)];
  const keptBefore = before.filter((call) => inNow.has(call));
  const keptNow = now.filter((call) => inBefore.has(call));
  return [
    ...before.filter((call) => !inNow.has(call)),
    ...now.filter((call) => !inBefore.has(call)),
    ...keptBefore.filter((call, at) => call !== keptNow[at]),
    ...keptNow.filter((call, at) => call !== keptBefore[at]),
  ].map((call) => call.extent);
}

/** Boxes that cover these extents and do not overlap. */
function merged(extents) {
  const patches = [];
  for (let extent of extents) {
    for (;;) {
      const met = patches.findIndex((patch) => meet(patch, extent));
      if (met < 0) break;
      const [other] = patches.splice(met, 1);
      extent = union(extent, other);
    }
    patches.push(extent);
  }
  return patches;
}

function within(pen, [left, top, right, bottom], paint) {
  pen.save();
  pen.beginPath();
  pen.rect(left, top, right - left, bottom - top);
  pen.clip();
  paint();
  pen.restore();
}

/** Paints one encoder's frames, in turn, on a canvas. Only what differs is painted again. */
export class Painter {
  #sprites = new Map();
  #calls = [];

  constructor(canvas) {
    this.pen = canvas.getContext("2d", { alpha: false });
  }

  paint([width, height], { calls, sprites, dropped }) {
    for (const [number, [maker, ...description]] of Object.entries(sprites)) {
      this.#sprites.set(Number(number), SPRITES[maker](...description));
    }
    for (const number of dropped) this.#sprites.delete(number);
    const [pen, last, whole] = [this.pen, this.#calls, [0, 0, width, height]];
    this.#calls = calls.map((call) => (Array.isArray(call) ? this.#prepared(call) : last[call]));
    const resized = pen.canvas.width !== width || pen.canvas.height !== height;
    if (resized) Object.assign(pen.canvas, { width, height });
    // Python measured the text with no kerning and no hinting.
    Object.assign(pen, { fontKerning: "none", textRendering: "geometricPrecision" });
    Object.assign(pen, { imageSmoothingEnabled: false, direction: "ltr" });
    for (const patch of resized ? [whole] : merged(changes(last, this.#calls))) {
      within(pen, patch, () => {
        for (const call of this.#calls) if (meet(call.extent, patch)) call.paint();
      });
    }
  }

  #prepared([method, clip, ...values]) {
    if (method === "sprite") values[0] = this.#sprites.get(values[0]);
    if (method === "stamp") values[0] = values[0].map((number) => this.#sprites.get(number));
    const bounds = clip ? ofRect(clip) : [0, 0, FAR, FAR];
    const extent = (EXTENTS[method]?.(...values) ?? bounds).map((edge, side) =>
      Math.min(Math.max(edge, bounds[side % 2]), bounds[2 + (side % 2)]),
    );
    const paint = () => CALLS[method](this.pen, ...values);
    return { extent, paint: clip ? () => within(this.pen, bounds, paint) : paint };
  }
}
