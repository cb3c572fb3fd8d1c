// The panel as a notebook's widget. The kernel runs it: see marki/web/notebook.py.

import { acceptDrops } from "./files.js";
import { startPump } from "./pump.js";

const PIECE = 1e6; // bytes: Jupyter's server hangs up on a message of more than 10 MiB
const asBytes = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

function render({ model, el }) {
  const view = String(Math.random()); // each output of one widget runs a panel of its own
  const stopping = new AbortController();
  // Without that attribute JupyterLab would take the panel's keys.
  el.innerHTML =
    '<div class="marki-stage marki-in-notebook" data-lm-suppress-shortcuts=true></div>';
  let answered;

  function receive(reply, buffers) {
    if (reply.view === view) answered([reply, buffers]);
  }

  async function exchange(json, sent) {
    for (const [buffer, bytes] of sent.entries()) {
      for (let at = 0; at < bytes.length; at += PIECE) {
        model.send({ view, buffer }, undefined, [bytes.slice(at, at + PIECE)]);
      }
    }
    model.send({ view, json, buffers: sent.length });
    const [reply, buffers] = await new Promise((resolve) => (answered = resolve));
    if (reply.error) throw new Error(reply.error);
    return [reply.json, buffers.map(asBytes)];
  }

  const fail = (error) => el.append(`marki has stopped: ${error.message}`);
  model.on("msg:custom", receive);
  acceptDrops(startPump(el.firstChild, { exchange, fail, signal: stopping.signal }));
  return () => {
    stopping.abort();
    model.off("msg:custom", receive);
    model.send({ view, ended: true });
  };
}

export default { render };
