// The bar under the panel. Each button asks marki/web/tab.py, and hands the answer to the browser.

import { download, openFiles } from "./files.js";
import { element, part } from "./parts.js";
import { ask, fail, pump } from "./tab.js";

const original = document.cloneNode(true); // before any script has changed it

/** Have the panel say some of the page's words, by their keys. One that is false is left out. */
function tell(...keys) {
  const sentences = keys.filter(Boolean).map((key) => pump.words[key]);
  pump.send("remark", sentences.join(" "));
}

// What each control does, by its name
const BAR = {
  play: () => ask("play"),
  table: () => ask("table"),
  choose: (button) => element(button.value).click(),
  async files(input) {
    const named = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
    await openFiles(pump, named);
    input.value = "";
  },
  scenario(list) {
    const name = list.value;
    list.selectedIndex = 0; // the panel names the one on show
    ask("open", name);
  },
  async link() {
    const { word, records } = ask("link");
    const address = new URL(`#s=${word}`, location).href;
    let outcome = "copied";
    try {
      await navigator.clipboard.writeText(address);
    } catch {
      outcome = "not_copied";
      element("address").value = address;
      element("copy").showModal();
      element("address").select();
    }
    tell(outcome, location.protocol === "file:" && "local_link", records && "holds_records");
  },
  save() {
    const { contents, records, title } = ask("page");
    const page = original.cloneNode(true);
    page.title = title;
    page.getElementById("contents").textContent = contents;
    page.querySelector("source").removeAttribute("srcset");
    page.querySelector("img").src = pump.canvas.toDataURL("image/webp");
    download("marki-page.html", `<!doctype html>\n${page.documentElement.outerHTML}`);
    tell("saved", records && "holds_records");
  },
};

export async function wireBar() {
  const bar = element("bar");
  for (const control of bar.querySelectorAll("[name]")) {
    control.addEventListener(control.matches("button") ? "click" : "change", () => {
      pump.canvas.focus({ preventScroll: true });
      attempt(() => BAR[control.name](control));
    });
  }
  for (const [name, title] of JSON.parse(element("contents").textContent)) {
    element("own").add(new Option(title, name));
  }
  element("licences").textContent = await part("licences").text();
  bar.disabled = false;
}

/** Run an action of the user's, and show any error. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    fail(error);
  }
}
