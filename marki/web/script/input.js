// Keys, the pointer and the wheel on the canvas, as events for marki/web/driver.py.

const NOTCH = 50; // pixels of a trackpad's scrolling
const KEY_NAMES = { " ": "space", enter: "return" };

/** As marki/panel/model/commands.py names keys. A layout with no Latin letters has them by place. */
function keyName({ key, code }) {
  if (/^Key/.test(code) && /^[^\p{Script=Latin}\p{ASCII}]$/u.test(key))
    return code[3].toLowerCase();
  const name = key.toLowerCase().replace("arrow", "");
  return KEY_NAMES[name] ?? name;
}

/** Send a pump what the user does on its canvas. Only the newest pointer that is down counts. */
export function listen(pump) {
  const { canvas, send } = pump;
  let leaving = false; // Tab picks a knob, so there must be another way out for the keyboard
  let scrolled = 0;

  function sendAt(kind, { clientX, clientY }, detail) {
    const { x, y, width } = canvas.getBoundingClientRect();
    const zoom = canvas.width / width;
    send(kind, (clientX - x) * zoom, (clientY - y) * zoom, detail);
  }

  canvas.onkeydown = (event) => {
    const name = keyName(event);
    const theirs = event.ctrlKey || event.metaKey || event.altKey || (leaving && name === "tab");
    if (name !== "shift") leaving = name === "escape";
    if (theirs || !pump.reply?.keys.includes(name)) return;
    event.preventDefault();
    event.stopPropagation();
    send("key", name, event.shiftKey, event.repeat);
  };

  canvas.onpointerdown = (event) => {
    pump.pointer = event.pointerId;
    canvas.setPointerCapture(event.pointerId);
    canvas.focus({ preventScroll: true });
    sendAt("press", event, event.button === 0);
  };

  canvas.onpointermove = (event) => {
    if (!event.buttons || event.pointerId !== pump.pointer) return;
    // Every point of a pen's stroke counts, and not only the last of each frame.
    const path = pump.reply?.inking && event.getCoalescedEvents?.();
    for (const each of path?.length ? path : [event]) sendAt("move", each, true);
  };

  canvas.onlostpointercapture = (event) => {
    if (event.pointerId !== pump.pointer) return;
    delete pump.pointer;
    send("release");
  };

  canvas.onwheel = (event) => {
    // A reader who is only scrolling past the panel must not turn its knobs.
    if (event.ctrlKey || !canvas.matches(":focus")) return;
    event.preventDefault();
    scrolled += event.deltaMode ? event.deltaY * NOTCH : event.deltaY;
    if (Math.abs(scrolled) < NOTCH) return;
    sendAt("wheel", event, -Math.sign(scrolled));
    scrolled = 0;
  };
}

/** A finger's press reaches the panel at once, but a browser allows full screen only as it lifts. */
export async function switchFullScreen(pump) {
  if ("pointer" in pump) await new Promise((resolve) => (pump.canvas.onpointerup = resolve));
  try {
    await (document.fullscreenElement ? document.exitFullscreen() : pump.stage.requestFullscreen());
  } catch {
    pump.send("remark", pump.words.no_full_screen);
  }
}
