// Paints the patches that marki/web/encoder.py lists. marki/panel/canvas.py says what each call is.

const BASELINE = 0.346; // of the size, below the middle of a line of DejaVu
const css = (colour) => `rgb(${colour})`;
const radians = (degrees) => ((degrees - 90) * Math.PI) / 180;

/** The context of a new canvas that is not on show. */
export const newPen = (size, options) => new OffscreenCanvas(...size).getContext("2d", options);

/** Make one of the painter's typefaces known to the document. */
export async function loadFont(name, bytes) {
  document.fonts.add(await new FontFace(`marki-${name}`, bytes).load());
}

function trace(pen, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
}

function outline(pen, colour, lineWidth, lineCap = "butt") {
  Object.assign(pen, { strokeStyle: css(colour), lineWidth, lineCap, lineJoin: "round" }).stroke();
}

/** Paint inside a rectangle, or with null anywhere. */
function within(pen, rect, paint) {
  if (!rect) return paint();
  pen.save();
  pen.beginPath();
  pen.rect(...rect);
  pen.clip();
  paint();
  pen.restore();
}

// Each makes a sprite's canvas from its description.
const SPRITES = {
  pixels(size, rgba) {
    const pen = newPen(size);
    pen.putImageData(new ImageData(new Uint8ClampedArray(rgba), ...size), 0, 0);
    return pen.canvas;
  },
  wires(size, curves, colours, width, ground, edge) {
    const pen = newPen(size);
    const numbers = new Int16Array(curves.slice().buffer);
    if (ground) CALLS.fill(pen, [0, 0, ...size], ground);
    for (let at = 0; at < numbers.length; at += 9) {
      const [colour, x, y, ...controls] = numbers.subarray(at, at + 9);
      trace(pen, [[x, y]]);
      pen.bezierCurveTo(...controls);
      if (width > 1) outline(pen, edge, width + 3);
      outline(pen, colours[colour], width);
    }
    return pen.canvas;
  },
};

// One for each method of the panel's Canvas. A sprite comes as its place in `pen.sprites`.
const CALLS = {
  text(pen, text, [x, y], font, size, ink, width) {
    pen.font = `${size}px marki-${font}, marki-sans, sans-serif`;
    pen.fillStyle = css(ink);
    // This squeezes a line to its width, which is also how a face is made narrow.
    pen.fillText(text, x, Math.round(y + BASELINE * size), width + 1);
  },
  fill(pen, rect, colour, radius) {
    pen.fillStyle = css(colour);
    if (!radius) return pen.fillRect(...rect);
    pen.beginPath();
    pen.roundRect(...rect, radius);
    pen.fill();
  },
  tint(pen, colour) {
    pen.globalCompositeOperation = "multiply";
    CALLS.fill(pen, [0, 0, pen.canvas.width, pen.canvas.height], colour);
    pen.globalCompositeOperation = "source-over";
  },
  polygon(pen, corners, colour) {
    trace(pen, corners);
    pen.fillStyle = css(colour);
    pen.fill();
  },
  line(pen, start, end, colour, width) {
    CALLS.polyline(pen, [start, end], colour, width);
  },
  stroke(pen, start, [x, y], colour, width) {
    // A browser leaves out a line of no length, round ends and all, and a dot is such a line.
    trace(pen, [start, [x + 0.05, y]]);
    outline(pen, colour, width, "round");
  },
  polyline(pen, points, colour, width) {
    trace(pen, points);
    outline(pen, colour, Math.max(width, 1));
  },
  arc(pen, centre, radius, angles, colour, width) {
    pen.beginPath();
    pen.arc(...centre, radius, ...angles.map(radians));
    outline(pen, colour, width);
  },
  picture(pen, rect, size, rgba) {
    pen.drawImage(SPRITES.pixels(size, rgba), ...rect);
  },
  sprite(pen, number, [x, y]) {
    const picture = pen.sprites[number];
    pen.drawImage(picture, Math.round(x - picture.width / 2), Math.round(y - picture.height / 2));
  },
  stamp(pen, numbers, choices, xs, ys) {
    for (const [at, choice] of choices.entries()) {
      CALLS.sprite(pen, numbers[choice], [xs[at], ys[at]]);
    }
  },
};

/** Paint a frame over the last. Of the sprites so far `kept` stay, and the new ones follow them. */
export function paintFrame(canvas, [width, height], { patches, kept, sprites }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = Object.assign(canvas.getContext("2d", { alpha: false }), {
    fontKerning: "none", // Python measured the text with no kerning
    textRendering: "geometricPrecision", // and no hinting
    direction: "ltr",
    imageSmoothingEnabled: false,
  });
  if (!kept) pen.sprites = [];
  for (const [maker, ...description] of sprites) pen.sprites.push(SPRITES[maker](...description));
  for (const [rect, calls] of patches) {
    within(pen, rect, () => {
      for (const [method, clip, ...values] of calls) {
        within(pen, clip, () => CALLS[method](pen, ...values));
      }
    });
  }
}
