// Keys, the pointer and the wheel on the canvas, as events for marki/web/driver.py.

const NOTCH = 50; // pixels of a trackpad's scrolling
const KEY_NAMES = { " ": "space", enter: "return" };

/** As marki/panel/model/commands.py names keys. A layout with no Latin letters has them by place. */
function keyName({ key, code }) {
  if (/^Key/.test(code) && /^[^\p{Script=Latin}\p{ASCII}]$/u.test(key))
    return code[3].toLowerCase();
  const name = key.toLowerCase().replace(/^arrow/, "");
  return KEY_NAMES[name] ?? name;
}

export class Input {
  keys = []; // those that the panel takes; the browser keeps the rest
  inking = false; // every point of a stroke counts, and not only the last of each frame
  #pressed = null; // the id of the newest pointer that is down, which alone is followed

  /** `listen(type, listener)` listens to the canvas, and `send` takes the panel's events. */
  constructor(canvas, listen, send) {
    Object.assign(this, { canvas, listen, send });
    this.#listenToKeys();
    this.#listenToPointer();
    this.#listenToWheel();
  }

  /** Resolves once no finger or button is down. */
  async lifted() {
    if (this.#pressed === null) return;
    await new Promise((resolve) => addEventListener("pointerup", resolve, { once: true }));
  }

  #sendAt(kind, event, details) {
    const box = this.canvas.getBoundingClientRect();
    const x = ((event.clientX - box.left) * this.canvas.width) / box.width;
    const y = ((event.clientY - box.top) * this.canvas.height) / box.height;
    this.send({ kind, x, y, ...details });
  }

  #listenToKeys() {
    let leaving = false; // Tab picks a knob, so there must be another way out for the keyboard
    this.listen("keydown", (event) => {
      const name = keyName(event);
      const theirs = event.ctrlKey || event.metaKey || event.altKey || (leaving && name === "tab");
      if (name !== "shift") leaving = name === "escape";
      if (theirs || !this.keys.includes(name)) return;
      event.preventDefault();
      event.stopPropagation();
      this.send({ kind: "key", name, shift: event.shiftKey, repeated: event.repeat });
    });
  }

  #listenToPointer() {
    this.listen("pointerdown", (event) => {
      this.#pressed = event.pointerId;
      this.canvas.setPointerCapture(event.pointerId);
      this.canvas.focus({ preventScroll: true });
      this.#sendAt("press", event, { primary: event.button === 0 });
    });
    this.listen("pointermove", (event) => {
      if (!event.buttons || event.pointerId !== this.#pressed) return;
      const path = this.inking ? event.getCoalescedEvents?.() : [];
      for (const each of path?.length ? path : [event]) {
        this.#sendAt("move", each, { pressed: true });
      }
    });
    this.listen("lostpointercapture", (event) => {
      if (event.pointerId !== this.#pressed) return;
      this.#pressed = null;
      this.#sendAt("release", event);
    });
  }

  #listenToWheel() {
    let scrolled = 0;
    this.listen("wheel", (event) => {
      // A reader who is only scrolling past the panel must not turn its knobs.
      if (event.ctrlKey || !this.canvas.matches(":focus")) return;
      event.preventDefault();
      scrolled += event.deltaMode ? event.deltaY * NOTCH : event.deltaY;
      if (Math.abs(scrolled) < NOTCH) return;
      this.#sendAt("wheel", event, { notches: -Math.sign(scrolled) });
      scrolled = 0;
    });
  }
}
