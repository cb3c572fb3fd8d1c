// The page's Python: marki/web/tab.py, the pump that drives it, and the way to ask it for things.

import { decoded } from "./files.js";
import { loadFont, newPen } from "./painter.js";
import { element, install, part, startPython } from "./parts.js";
import { startPump } from "./pump.js";

const RESTART_AFTER = 10_000; // milliseconds for which an exhibit shows an error
const SLIDE_SIDE = 1920; // pixels
export const isExhibit = document.body.matches(".exhibit");
export let python, pump; // once `startTab` has resolved
let tab, readers;

/** Bad input, of which the panel has already told the user. */
class Refusal extends Error {}

/** Show an error, unless it is a refusal. */
export function fail(error) {
  if (error instanceof Refusal) return;
  console.error(error);
  const reason = String(error.message).trim().split("\n").at(-1);
  element("notice").textContent = element("stopped").textContent.replace("{reason}", () => reason);
  if (isExhibit) setTimeout(() => location.reload(), RESTART_AFTER);
}

/** The answer of one of the tab's methods. Throws its refusal. */
export function ask(...request) {
  const { answer, refusal } = JSON.parse(tab.ask(...request));
  pump.wake();
  if (refusal) throw new Refusal(refusal);
  return answer;
}

/** Whether the browser has a font for a language's name, or paints its letters as like boxes. */
function canWrite(name) {
  const [first, second] = [...new Set(name)].map((letter) => {
    const pen = newPen([24, 24]);
    pen.font = "16px marki-sans, sans-serif";
    pen.fillText(letter, 2, 18);
    return pen.getImageData(0, 0, 24, 24).data.join();
  });
  return first !== second;
}

async function exchange(json, buffers) {
  // Most visits never need the readers of text and workbooks.
  if (json.includes('["files",')) readers ??= install(python, "readers");
  await readers;
  return tab.exchange(json, buffers);
}

export async function startTab() {
  const fonts = ["sans", "bold", "mono", "digits"].map(async (name) =>
    loadFont(name, await part(name).arrayBuffer()),
  );
  const texts = ["advances", "languages", "tour"].map((name) => part(name).text());
  [python] = await Promise.all([startPython(), ...fonts]);
  const { Tab } = python.pyimport("marki.web.tab");
  tab = Tab(element("contents").textContent, ...(await Promise.all(texts)));
  tab.keep_languages(canWrite);
  if (isExhibit) {
    const slides = [];
    for (const file of tab.slides().toJs())
      slides.push(await decoded(new Blob([file]), SLIDE_SIDE));
    tab.begin_exhibit(python.toPy(slides));
  }
  pump = startPump(element("stage"), { exchange, fail, root: document.documentElement });
}
