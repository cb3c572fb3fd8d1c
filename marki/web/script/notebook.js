// The panel as a notebook's widget. The kernel runs it: see marki/web/notebook.py.

import { loadFaces } from "./calls.js";
import { Pump } from "./pump.js";

const PIECE = 1e6; // bytes: Jupyter's server hangs up on a message of more than 10 MiB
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

  async function ask(message) {
    const [reply, bytes] = await new Promise((resolve) => {
      answered = resolve;
      model.send({ view, ...message });
    });
    if (reply.error) throw new Error(reply.error);
    return [reply.json, bytes];
  }

  function exchange(json, buffers) {
    for (const [buffer, bytes] of buffers.entries()) {
      for (let at = 0; at < bytes.length; at += PIECE) {
        model.send({ view, kind: "piece", buffer }, undefined, [bytes.slice(at, at + PIECE)]);
      }
    }
    return ask({ kind: "frame", json, buffers: buffers.length });
  }

  function fail(error) {
    el.appendChild(document.createElement("p")).textContent = `marki has stopped: ${error.message}`;
  }

  async function begin() {
    const [faces, files] = await ask({ kind: "begin" });
    await loadFaces(Object.fromEntries(JSON.parse(faces).map((face, at) => [face, files[at]])));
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
