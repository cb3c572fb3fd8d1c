// The bar under the panel. Each button asks marki/web/tab.py, and hands the answer to the browser.

import { download } from "./files.js";
import { part } from "./parts.js";

export const element = (id) => document.getElementById(id);

// The document as it came, before any script has changed it
const original = [...document.body.children].map((child) =>
  child.matches("script") ? child : child.cloneNode(true),
);

/** Have the panel say what has been shared, with a warning if that holds the user's records. */
function tellShared(pump, text, records) {
  pump.send({ kind: "remark", text: records ? `${text} ${pump.words.holds_records}` : text });
}

async function copyLink({ ask, pump }) {
  const { word, records } = ask("link");
  const address = `${location.href.split("#")[0]}#s=${word}`;
  const { words } = pump;
  let text = words.copied;
  try {
    await navigator.clipboard.writeText(address);
  } catch {
    text = words.not_copied;
    element("address").value = address;
    element("copy").showModal();
    element("address").select();
  }
  if (location.protocol === "file:") text += ` ${words.local_link}`;
  tellShared(pump, text, records);
}

function saveAsPage({ ask, pump }) {
  const { contents, records, title } = ask("page");
  const head = document.head.cloneNode(true);
  head.querySelector("title").textContent = title;
  const body = original.map((child) => {
    const copy = child.cloneNode(true);
    if (copy.id === "contents") {
      copy.textContent = contents;
    } else if (copy.id === "stage") {
      copy.querySelector("source").removeAttribute("srcset");
      copy.querySelector("img").src = pump.canvas.toDataURL("image/webp");
    }
    return copy.outerHTML;
  });
  const html = `<!doctype html>\n<html lang="${document.documentElement.lang}">${head.outerHTML}<body>${body.join("\n")}</body></html>`;
  download("marki-page.html", html);
  tellShared(pump, pump.words.saved, records);
}

/** Make the bar work. `contents` are the page's own set-ups, and `attempt` runs each action. */
export function wireBar(page, contents, attempt) {
  const { ask, pump } = page;
  const on = (id, type, action) =>
    element(id).addEventListener(type, ({ target }) => {
      pump.canvas.focus({ preventScroll: true });
      attempt(() => action(target));
    });
  for (const kind of ["files", "folder"]) {
    on(`open-${kind}`, "click", () => element(kind).click());
    on(kind, "change", async (input) => {
      await pump.open([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    });
  }
  on("play", "click", () => ask("play"));
  on("link", "click", () => copyLink(page));
  on("save", "click", () => saveAsPage(page));
  on("table", "click", () => ask("table"));
  on("about", "click", async () => {
    element("licences").textContent = await (await part("licences")).text();
    element("about-dialog").showModal();
  });
  on("own", "change", (list) => {
    const name = list.value;
    list.selectedIndex = 0; // the panel names the one on show
    ask("open", name);
  });
  element("own").append(...contents.map(({ name, title }) => new Option(title, name)));
  element("own").hidden = contents.length < 2;
  element("bar").disabled = false;
}
