// The parts that marki/web/packing/ has put into the page, and the Python that is made of them.

const INSTALL = `
import importlib, io, lzma, site, zipfile
zipfile.ZipFile(io.BytesIO(lzma.decompress(archive))).extractall(site.getsitepackages()[0])
importlib.invalidate_caches()
`;

export const element = (id) => document.getElementById(id);

/** One of the parts that are packed into the page, as a Response. */
export function part(name, type = "") {
  const text = element(`part-${name}`).textContent;
  const packed =
    Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (c) => c.charCodeAt());
  const bytes = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(bytes, { headers: { "content-type": type } });
}

/** Pyodide, with marki and its libraries installed. */
export async function startPython() {
  const addressOf = async (name, type) => URL.createObjectURL(await part(name, type).blob());
  const addresses = await Promise.all([
    addressOf("loader", "text/javascript"),
    addressOf("engine", "text/javascript"),
    addressOf("wasm", "application/wasm"),
    addressOf("standard"),
  ]);
  const [loader, engine, wasm, standard] = addresses;
  const python = await (await import(loader)).loadPyodide({
    indexURL: `${wasm}#`, // the file's name, which Pyodide adds, then counts for nothing
    stdLibURL: standard,
    lockFileContents: await part("lock").text(),
    createPyodideModule: (await import(engine)).default,
  });
  addresses.forEach(URL.revokeObjectURL);
  for (const name of ["libraries", "marki"]) await install(python, name);
  return python;
}

/** Unpack a part that holds compiled modules, where Python will find them. */
export async function install(python, name) {
  const locals = python.toPy({ archive: new Uint8Array(await part(name).arrayBuffer()) });
  python.runPython(INSTALL, { locals });
  locals.destroy();
}
