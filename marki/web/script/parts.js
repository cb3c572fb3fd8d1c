// The parts that marki/web/packing/ has put into the page, and the Python that is made of them.

const INSTALL = `
import importlib, io, lzma, site, zipfile
zipfile.ZipFile(io.BytesIO(lzma.decompress(archive))).extractall(site.getsitepackages()[0])
importlib.invalidate_caches()
`;

/** One of the parts that are packed into the page, as a Blob. */
export async function part(name, type = "") {
  const text = document.getElementById(`part-${name}`).textContent;
  const packed =
    Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (c) => c.charCodeAt());
  const bytes = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(bytes, { headers: { "content-type": type } }).blob();
}

const addressOf = async (name, type) => URL.createObjectURL(await part(name, type));
export const bytesOf = async (name) => (await part(name)).arrayBuffer();

/** Pyodide, with marki and its libraries installed. */
export async function startPython() {
  const parts = Promise.all([
    addressOf("loader", "text/javascript"),
    addressOf("engine", "text/javascript"),
    addressOf("wasm", "application/wasm"),
    addressOf("standard"),
  ]);
  const archives = ["libraries", "marki"].map(bytesOf);
  const [loader, engine, wasm, standard] = await parts;
  const python = await (await import(loader)).loadPyodide({
    indexURL: `${wasm}#`, // the file's name, which Pyodide adds, then counts for nothing
    stdLibURL: standard,
    lockFileContents: await (await part("lock")).text(),
    createPyodideModule: (await import(engine)).default,
  });
  for (const address of await parts) URL.revokeObjectURL(address);
  for (const archive of archives) install(python, await archive);
  return python;
}

/** Unpack an archive of compiled modules where Python will find them. */
export function install(python, archive) {
  const locals = python.toPy({ archive: new Uint8Array(archive) });
  python.runPython(INSTALL, { locals });
  locals.destroy();
}
