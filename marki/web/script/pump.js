// Sends time and events to marki/web/driver.py, and carries out the orders that come back.
// It asks for a frame only while something moves and the panel is in sight.

import { film } from "./camera.js";
import { download } from "./files.js";
import { listen, switchFullScreen } from "./input.js";
import { loadFont, paintFrame } from "./painter.js";
import { speaker } from "./sound.js";
import { showControls, translate } from "./speech.js";

const MOST_PIXELS = 3840 * 2160;
const STAGE = `
  <canvas tabindex=0 role=application data-label=canvas></canvas>
  <p role=status></p>
  <div role=group data-label=controls></div>`;

/**
 * Fill `stage` with a panel, and give the pump that drives it. `exchange(json, buffers)` gives
 * Python's reply in the same form. `fail` is told of any error. All within `root` is translated.
 * Aborting `signal` lets go of the window.
 */
export function startPump(stage, { exchange, fail, root = stage, signal }) {
  stage.insertAdjacentHTML("beforeend", STAGE);
  const [canvas, sentence, controls] = stage.querySelectorAll("canvas, p, div");
  const events = [];
  // It also gets the latest `reply`, the page's `words`, and the id of any `pointer` that is down.
  const pump = { stage, canvas, events, exchange, send, wake, frame, inSight };
  let onScreen = true;
  let last = performance.now();
  let frames = Promise.resolve(); // all so far, one after another
  let asked, timer, filming, play;

  const orders = {
    download,
    font: loadFont,
    paint: (...values) => paintFrame(canvas, ...values),
    speak(text, list) {
      if (sentence.textContent !== text) sentence.textContent = text;
      showControls(controls, list);
    },
    words(words, language) {
      pump.words = words;
      translate(root, words, language);
    },
    sounds(...values) {
      play ??= speaker(...values);
    },
    screenshot: () => canvas.toBlob((picture) => download("marki.png", picture)),
    fullscreen() {
      switchFullScreen(pump);
    },
  };

  function inSight() {
    return onScreen && !document.hidden;
  }

  /** Queue an event, as its kind and its values, for the next frame. */
  function send(...event) {
    events.push(event);
    wake();
  }

  /** Ask for a frame when the screen is next refreshed. */
  function wake() {
    if (asked || !inSight()) return;
    asked = requestAnimationFrame(async (now) => {
      await frames;
      asked = 0;
      frame(now);
    });
  }

  /** Draw a frame after any that is under way. Resolves once it is painted. */
  function frame(now = performance.now()) {
    frames = frames.then(() => exchangeFrame(now)).catch(fail);
    return frames;
  }

  async function exchangeFrame(now) {
    const points = [Math.max(stage.clientWidth, 200), Math.max(stage.clientHeight, 150)];
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / points[0] / points[1]));
    const message = {
      seconds: Math.max(now - last, 0) / 1000,
      size: points.map((length) => Math.round(length * density)),
      density,
      finger: matchMedia("(pointer: coarse)").matches,
      events: events.splice(0),
    };
    last = now;
    // Bytes travel beside the JSON, which has their place in the list.
    const sent = [];
    const setAside = (key, value) => (key === "bytes" ? sent.push(value) - 1 : value);
    const [json, buffers] = await pump.exchange(JSON.stringify(message, setAside), sent);
    const putBack = (_, value) => buffers[value?.bytes] ?? value;
    const reply = JSON.parse(json, buffers.length ? putBack : null);
    pump.reply = reply;
    for (const [order, ...values] of reply.orders) await orders[order](...values);
    play?.(...reply.sound);
    if (reply.filming) filming ??= film(pump).then(() => (filming = null));
    clearTimeout(timer);
    if (reply.moving) wake();
    else if (reply.waiting) timer = setTimeout(wake, 1000);
  }

  listen(pump);
  controls.onclick = ({ target }) => send("control", target.dataset.control);
  canvas.oncontextrestored = () => send("repaint"); // a browser short of memory has wiped it
  // A change of density resizes the window, and not the stage.
  for (const type of ["visibilitychange", "resize"]) addEventListener(type, wake, { signal });
  new ResizeObserver(wake).observe(stage);
  new IntersectionObserver((entries) => {
    onScreen = entries.at(-1).isIntersecting;
    wake();
  }).observe(stage);
  return pump;
}
