// Paints the patches that marki/web/encoder.py lists.

import { CALLS, SPRITES } from "./calls.js";

function within(pen, rect, paint) {
  pen.save();
  pen.beginPath();
  pen.rect(...rect);
  pen.clip();
  paint();
  pen.restore();
}

/** Paints one encoder's frames, in turn, on a canvas. */
export class Painter {
  #sprites = new Map();

  constructor(canvas) {
    this.pen = canvas.getContext("2d", { alpha: false });
  }

  paint([width, height], { patches, sprites, forget }) {
    if (forget) this.#sprites.clear();
    for (const [number, [maker, ...description]] of Object.entries(sprites)) {
      this.#sprites.set(Number(number), SPRITES[maker](...description));
    }
    const pen = this.pen;
    if (pen.canvas.width !== width || pen.canvas.height !== height) {
      Object.assign(pen.canvas, { width, height });
    }
    // Python measured the text with no kerning and no hinting.
    Object.assign(pen, { fontKerning: "none", textRendering: "geometricPrecision" });
    Object.assign(pen, { imageSmoothingEnabled: false, direction: "ltr" });
    for (const [rect, calls] of patches) {
      within(pen, rect, () => {
        for (const call of calls) this.#call(call);
      });
    }
  }

  #call([method, clip, ...values]) {
    if (method === "sprite") values[0] = this.#sprites.get(values[0]);
    if (method === "stamp") values[0] = values[0].map((number) => this.#sprites.get(number));
    const paint = () => CALLS[method](this.pen, ...values);
    if (clip) within(this.pen, clip, paint);
    else paint();
  }
}
