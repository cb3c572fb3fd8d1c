// The panel as a notebook's widget. The kernel runs it: see marki/web/notebook.py.

import { loadFaces } from "./calls.js";
import { Pump } from "./pump.js";

const asBytes = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

function render({ model, el }) {
  const view = String(Math.random()); // each output of one widget runs a panel of its own
  const stopping = new AbortController();
  const stage = el.appendChild(document.createElement("div"));
  stage.className = "marki-stage marki-in-notebook";
  stage.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the panel's keys
  let answered = null;

  function receive(message, buffers) {
    if (message.view === view) answered([message, buffers.map(asBytes)]);
  }

  async function ask(message, buffers = []) {
    const [reply, bytes] = await new Promise((resolve) => {
      answered = resolve;
      model.send({ view, ...message }, undefined, buffers);
    });
    if (reply.error) throw new Error(reply.error);
    return [reply.json, bytes];
  }

  function fail(error) {
    el.appendChild(document.createElement("p")).textContent = `marki has stopped: ${error.message}`;
  }

  async function begin() {
    const [faces, files] = await ask({ kind: "begin" });
    await loadFaces(Object.fromEntries(JSON.parse(faces).map((face, at) => [face, files[at]])));
    const exchange = (json, buffers) => ask({ kind: "frame", json }, buffers);
    await new Pump(stage, { exchange, fail, signal: stopping.signal }).frame();
  }

  model.on("msg:custom", receive);
  begin().catch(fail);
  return () => {
    stopping.abort();
    model.off("msg:custom", receive);
    model.send({ view, kind: "end" });
  };
}

export default { render };
