// The page: starts the panel, opens what the address asks for, and offers the `marki.*` names.

import { element, wireBar } from "./bar.js";
import { loadFaces } from "./calls.js";
import { decodeSlides, lockBrowser } from "./kiosk.js";
import { bytesOf, install, part, startPython } from "./parts.js";
import { Pump } from "./pump.js";

const contents = JSON.parse(element("contents").textContent);
const exhibit = document.body.matches(".exhibit");
const RESTART_AFTER = 10_000; // milliseconds for which an exhibit shows an error

/** Bad input, of which the panel has already told the user. */
class Refusal extends Error {}

function fail(error) {
  console.error(error);
  const reason = String(error.message).trim().split("\n").at(-1);
  const notice = element("notice");
  notice.textContent = notice.dataset.stopped.replace("{reason}", () => reason);
  if (exhibit) setTimeout(() => location.reload(), RESTART_AFTER);
}

/** Put the words of marki/web/words.py where the document asks for them. */
function translate(words, language) {
  document.documentElement.lang = language;
  element("notice").dataset.stopped = words.stopped;
  for (const each of document.querySelectorAll("[data-word], [data-label]")) {
    const { word, hint, label } = each.dataset;
    if (word) each.textContent = words[word];
    if (hint) each.title = words[hint];
    if (label) each.ariaLabel = words[label];
  }
}

/** Whether the browser has a font for a language's name, or paints its letters as like boxes. */
function canWrite(name) {
  const looks = [...new Set(name)].slice(0, 2).map((letter) => {
    const pen = new OffscreenCanvas(24, 24).getContext("2d");
    pen.font = "16px marki-sans, sans-serif";
    pen.fillText(letter, 2, 18);
    return pen.getImageData(0, 0, 24, 24).data.join();
  });
  return looks[0] !== looks[1];
}

async function start() {
  const faces = ["sans", "bold", "mono", "digits"].map(async (face) => [face, await bytesOf(face)]);
  const [python, texts] = await Promise.all([
    startPython(),
    Promise.all(["advances", "languages", "tour"].map(async (name) => (await part(name)).text())),
    Promise.all(faces).then((files) => loadFaces(Object.fromEntries(files))),
  ]);
  const tab = python.pyimport("marki.web.tab").Tab(JSON.stringify(contents), ...texts);
  for (const [code, name] of JSON.parse(tab.languages())) if (!canWrite(name)) tab.withdraw(code);
  if (exhibit) {
    await decodeSlides(tab, python);
    tab.begin_exhibit();
  }
  const frame = tab.driver.frame;
  let readers = null; // of text and workbooks, which most visits never need

  async function exchange(message, buffers) {
    if (message.includes('"kind":"files"')) {
      readers ??= bytesOf("readers").then((archive) => install(python, archive));
      await readers;
    }
    const given = python.toPy(buffers);
    try {
      const reply = frame(message, given);
      const converted = reply.toJs();
      reply.destroy();
      return converted;
    } finally {
      given.destroy();
    }
  }

  const pump = new Pump(element("stage"), { exchange, fail, translate });
  pump.locked = exhibit;
  function ask(method, ...values) {
    const { answer, refusal, changed } = JSON.parse(tab.ask(method, ...values));
    if (changed) pump.send({ kind: "redraw" });
    if (refusal) throw new Refusal(refusal);
    return answer;
  }
  return { pump, ask, python };
}

/** Run an action of the user's. The panel itself shows a refusal, and the bar any other error. */
async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) fail(error);
  }
}

function openAddress({ ask }) {
  const name = new URLSearchParams(location.hash.slice(1));
  if (name.get("s")) ask("follow", name.get("s"));
  else ask("open", name.keys().next().value ?? "");
}

/** Open what the address asks for, and let the user work the bar. */
async function openPanel(page) {
  await attempt(() => page.ask("open", ""));
  if (location.hash) await attempt(() => openAddress(page));
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) page.ask("pause");
  wireBar(page, contents, attempt);
  addEventListener("hashchange", () => attempt(() => openAddress(page)));
  addEventListener("beforeunload", (event) => page.ask("edited") && event.preventDefault());
}

element("no-script").remove();
if (exhibit) lockBrowser();
const started = start().then(async (page) => {
  if (!exhibit) await openPanel(page);
  await page.pump.frame();
  element("stage").querySelector("picture").remove();
  element("notice").textContent = "";
  if (window === top) page.pump.canvas.focus({ preventScroll: true });
  return page;
});
started.catch(fail);

async function change(action) {
  const page = await started;
  action(page);
  await page.pump.frame();
}

const marki = {
  ready: started.then(() => {}),
  started, // for the tests and benchmarks
  open: (name) => change(({ ask }) => ask("open", name)),
  press: (key) =>
    change(({ pump }) => {
      const name = key.toLowerCase().replace(/^shift\+/, "");
      pump.send({ kind: "key", name, shift: name !== key.toLowerCase(), repeated: false });
    }),
  state: async () => (await started).ask("state"),
  run: async (name) => JSON.parse((await started).ask("run", name)),
};
window.marki = marki;
