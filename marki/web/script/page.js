// The page: starts the panel, opens what the address asks for, and offers the `marki.*` names.

import { attempt, wireBar } from "./bar.js";
import { acceptDrops } from "./files.js";
import { element } from "./parts.js";
import { ask, fail, isExhibit, pump, python, startTab } from "./tab.js";

/** Take away the menus, zooming, dropping and shortcuts that a page is able to. */
function lockBrowser() {
  const types = "contextmenu wheel gesturestart dragstart dragover drop selectstart auxclick";
  for (const type of types.split(" ")) {
    addEventListener(type, (event) => event.preventDefault(), { passive: false });
  }
  addEventListener("keydown", (event) => {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.key);
    if (isShortcut) event.preventDefault();
  });
}

/** Open what the address asks for, and let the user open more. */
async function openPanel() {
  const visit = () => attempt(() => ask("visit", location.hash.slice(1)));
  attempt(() => ask("open", "")); // it stays if the address is refused
  if (location.hash) visit();
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) ask("pause");
  addEventListener("hashchange", visit);
  addEventListener("beforeunload", (event) => ask("edited") && event.preventDefault());
  acceptDrops(pump);
  await wireBar();
}

async function start() {
  element("no-script").remove();
  if (isExhibit) lockBrowser();
  await startTab();
  if (!isExhibit) await openPanel();
  await pump.frame();
  document.querySelector("picture").remove();
  element("notice").textContent = "";
  if (window === top) pump.canvas.focus({ preventScroll: true });
  return { ask, pump, python };
}

export const started = start();
started.catch(fail);

window.marki = {
  started, // for the tests and benchmarks
  ready: started.then(() => {}),
  open: (name) => started.then(() => ask("open", name)).then(() => pump.frame()),
  async press(key) {
    await started;
    const name = key.toLowerCase().replace("shift+", "");
    pump.send("key", name, name !== key.toLowerCase(), false);
    await pump.frame();
  },
  state: () => started.then(() => ask("state")),
  run: (name) => started.then(() => JSON.parse(ask("run", name))),
};
