// Paints one call or makes one sprite. marki/panel/canvas.py says what each of them is.

const BASELINE = 0.346; // of the size, below the middle of a line of DejaVu
const css = ([red, green, blue]) => `rgb(${red} ${green} ${blue})`;
const radians = (degrees) => ((degrees - 90) * Math.PI) / 180;

/** Make the painter's typefaces known to the document. `files` has the bytes of each by name. */
export async function loadFaces(files) {
  const loading = Object.entries(files).map(([face, bytes]) =>
    new FontFace(`marki-${face}`, bytes).load(),
  );
  for (const face of await Promise.all(loading)) document.fonts.add(face);
}

function sheet([width, height]) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

function cells([columns, rows], rgb) {
  const rgba = new Uint8ClampedArray(4 * columns * rows).fill(255);
  for (let at = 0; at < rgb.length; at++) rgba[at + Math.floor(at / 3)] = rgb[at];
  return SPRITES.pixels([columns, rows], rgba);
}

function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

function outline(pen, colour, lineWidth, lineCap = "butt") {
  Object.assign(pen, { strokeStyle: css(colour), lineWidth, lineCap, lineJoin: "round" });
  pen.stroke();
}

function centred(pen, picture, x, y) {
  pen.drawImage(picture, Math.round(x - picture.width / 2), Math.round(y - picture.height / 2));
}

// Each makes a sprite's canvas from its description.
export const SPRITES = {
  pixels(size, rgba) {
    const pen = sheet(size);
    const bytes = new Uint8ClampedArray(rgba.buffer, rgba.byteOffset, rgba.length);
    pen.putImageData(new ImageData(bytes, ...size), 0, 0);
    return pen.canvas;
  },
  wires(size, curves, colours, width, ground, edge) {
    const pen = sheet(size);
    const numbers = new Int16Array(curves.slice().buffer);
    if (ground) CALLS.fill(pen, [0, 0, ...size], ground, 0);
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

// One for each method of the panel's Canvas. Sprites have become their canvases.
export const CALLS = {
  text(pen, text, [x, y], face, size, ink, width) {
    // A narrow face is its font, which fillText squeezes to the width.
    pen.font = `${size}px marki-${face.split(" ")[0]}, marki-sans, sans-serif`;
    pen.fillStyle = css(ink);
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
    CALLS.fill(pen, [0, 0, pen.canvas.width, pen.canvas.height], colour, 0);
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
  stroke(pen, start, end, colour, width) {
    // A browser leaves out a line of no length, round ends and all, and a dot is such a line.
    trace(pen, [start, start[0] === end[0] && start[1] === end[1] ? [end[0] + 0.05, end[1]] : end]);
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
  picture(pen, rect, size, rgb) {
    pen.drawImage(cells(size, rgb), ...rect);
  },
  sprite(pen, picture, [x, y]) {
    centred(pen, picture, x, y);
  },
  stamp(pen, pictures, choices, xs, ys) {
    choices.forEach((choice, at) => {
      centred(pen, pictures[choice], xs[at], ys[at]);
    });
  },
};
