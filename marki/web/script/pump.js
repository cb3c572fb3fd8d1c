// Sends time and events to marki/web/driver.py, and carries out its replies.
// It asks for a frame only while something moves and the panel is in sight.

import { Camera } from "./camera.js";
import { download, droppedFiles, filesEvent } from "./files.js";
import { Input } from "./input.js";
import { Painter } from "./painter.js";
import { Sound } from "./sound.js";
import { Speech } from "./speech.js";

const MOST_PIXELS = 3840 * 2160;

export class Pump {
  locked = false; // no file is opened
  words = {}; // of marki/web/words.py, in the panel's language
  #events = [];
  #sound = new Sound();
  #camera = new Camera(
    (event) => this.send(event),
    () => this.#events.some(({ kind }) => kind === "camera"),
  );
  #inSight = true;
  #asked = 0; // the animation frame that has been asked for
  #timer = 0;
  #last = performance.now();
  #done = Promise.resolve(); // the frames so far
  #frames = 0; // under way or waiting

  /**
   * Fill `stage` with a panel. `exchange(json, buffers)` gives Python's reply in the same form, or
   * a promise of it. `fail` is told of any error, and `translate` of new `words` and their
   * language. Aborting `signal` stops everything.
   */
  constructor(stage, { exchange, fail, translate, signal }) {
    Object.assign(this, { stage, exchange, fail, translate, signal });
    this.canvas = stage.appendChild(document.createElement("canvas"));
    this.canvas.tabIndex = 0;
    this.canvas.setAttribute("role", "application");
    this.painter = new Painter(this.canvas);
    this.speech = new Speech(stage, (name) => this.send({ kind: "control", name }));
    this.input = new Input(
      this.canvas,
      (type, listener) => this.#listen(this.canvas, type, listener),
      (event) => this.send(event),
    );
    this.#listenToDrops();
    this.#listenToWindow();
  }

  send(event) {
    this.#events.push(event);
    this.#wake();
  }

  /** Hand over files, as pairs of a name and a File, or as a promise of those. */
  async open(named) {
    try {
      this.send(await filesEvent(await named, this.words));
    } catch (error) {
      this.send({ kind: "remark", text: error.message });
    }
  }

  /** Draw a frame after any that is under way. Resolves once it is painted. */
  frame(now) {
    this.#frames++;
    this.#done = this.#done.then(async () => {
      const reply = await this.#exchangeFrame(now ?? performance.now()).catch(this.fail);
      this.#frames--;
      clearTimeout(this.#timer);
      if (reply?.moving || this.#events.length) return this.#wake();
      this.#sound.rest();
      if (reply?.waiting) this.#timer = setTimeout(() => this.#wake(), 1000);
    });
    return this.#done;
  }

  #wake() {
    if (document.hidden || !this.#inSight || this.signal?.aborted) return this.#sound.rest();
    this.#asked ||= requestAnimationFrame((now) => {
      this.#asked = 0;
      if (!this.#frames) this.frame(now);
    });
  }

  async #exchangeFrame(now) {
    const { clientWidth, clientHeight } = this.stage;
    const points = [Math.max(clientWidth, 200), Math.max(clientHeight, 150)];
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / points[0] / points[1]));
    const size = points.map((length) => Math.round(length * density));
    const finger = matchMedia("(pointer: coarse)").matches;
    const seconds = Math.max(now - this.#last, 0) / 1000;
    this.#last = now;
    const sent = [];
    const message = JSON.stringify(
      { seconds, size, density, finger, events: this.#events.splice(0) },
      (_, value) => (value instanceof Uint8Array ? { buffer: sent.push(value) - 1 } : value),
    );
    const [json, buffers] = await this.exchange(message, sent);
    const withBytes = (_, value) => (value?.buffer >= 0 ? buffers[value.buffer] : value);
    const reply = JSON.parse(json, buffers.length ? withBytes : undefined);
    if (reply.frame) this.painter.paint(size, reply.frame);
    if (reply.controls) this.speech.show(reply.sentence, reply.controls, density);
    for (const [order, ...values] of reply.orders) this.#orders[order](...values);
    this.#sound.follow(reply.cue);
    this.input.inking = reply.inking;
    return reply;
  }

  #orders = {
    download,
    keys: (keys) => {
      this.input.keys = keys;
    },
    words: (words, language) => {
      this.words = words;
      this.canvas.ariaLabel = words.canvas;
      this.speech.group.ariaLabel = words.controls;
      this.translate?.(words, language);
    },
    camera: (on) => this.#camera.switch(on),
    sounds: (...values) => this.#sound.load(...values),
    screenshot: () => this.canvas.toBlob((picture) => download("marki.png", picture)),
    fullscreen: async () => {
      // A finger's press reaches the panel at once, but allows full screen only as it lifts.
      await this.input.lifted();
      try {
        await (document.fullscreenElement
          ? document.exitFullscreen()
          : this.stage.requestFullscreen());
      } catch {
        this.send({ kind: "remark", text: this.words.no_full_screen });
      }
    },
  };

  #listen(target, type, listener) {
    target.addEventListener(type, listener, { signal: this.signal, passive: false });
  }

  #listenToDrops() {
    this.#listen(this.stage, "dragover", (event) => event.preventDefault());
    this.#listen(this.stage, "drop", (event) => {
      event.preventDefault();
      if (this.locked || !event.dataTransfer.files.length) return;
      this.open(droppedFiles(event.dataTransfer));
    });
  }

  #sightChanged() {
    if (document.hidden || !this.#inSight) this.#camera.stop("hidden");
    this.#wake();
  }

  #listenToWindow() {
    this.#listen(document, "visibilitychange", () => this.#sightChanged());
    this.#listen(window, "resize", () => this.#wake()); // the density may have changed
    const sight = new IntersectionObserver((entries) => {
      this.#inSight = entries.at(-1).isIntersecting;
      this.#sightChanged();
    });
    for (const observer of [sight, new ResizeObserver(() => this.#wake())]) {
      observer.observe(this.stage);
      this.signal?.addEventListener("abort", () => observer.disconnect());
    }
  }
}
