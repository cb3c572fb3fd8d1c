// Files in and out. The browser decodes pictures, and marki/web/dropped.py does the rest.

const LONGEST_SIDE = 480; // pixels: enough to keep a pen stroke
const MOST_BYTES = 250e6; // marki's limit for one file, here for all together
const HIDDEN = /(^|\/)(\.|__MACOSX|@eaDir)/;
const PICTURE = /\.(png|jpe?g|bmp|gif|webp|tiff?|hei[cf]|avif)$/i;

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The name and the File of everything dropped, with folders gone through. */
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (!entry?.isDirectory) return [[file.name, file]];
    // Chromium reads no entries for a page from the disk, and other browsers have no handles.
    return item.getAsFileSystemHandle?.().then(filesOfHandle) ?? filesUnder(entry);
  });
  return (await Promise.all(found)).flat();
}

async function filesOfHandle(handle, path = handle.name) {
  if (handle.kind === "file") return [[path, await handle.getFile()]];
  const found = [];
  for await (const each of handle.values()) {
    found.push(...(await filesOfHandle(each, `${path}/${each.name}`)));
  }
  return found;
}

async function filesUnder(entry) {
  if (entry.isFile) {
    return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  }
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const entries = await new Promise((...ends) => reader.readEntries(...ends));
    if (!entries.length) return found;
    for (const each of entries) found.push(...(await filesUnder(each)));
  }
}

/** The event that hands named files to Python. Throws one of the `words` if it cannot. */
export async function filesEvent(named, words) {
  const files = [];
  let bytes = 0;
  for (const [name, file] of named.filter(([name]) => !HIDDEN.test(name))) {
    const isPicture = PICTURE.test(name) || file.type.startsWith("image/");
    const picture = isPicture ? await decoded(name, file, words) : null;
    bytes += picture ? picture.content.length : file.size;
    if (bytes > MOST_BYTES) throw new Error(words.too_large);
    files.push({ name, ...(picture ?? { content: new Uint8Array(await file.arrayBuffer()) }) });
  }
  return { kind: "files", files };
}

async function decoded(name, file, words) {
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error(words.unreadable.replace("{name}", () => name));
  });
  const pixels = pixelsOf(picture, [picture.width, picture.height], LONGEST_SIDE);
  picture.close();
  return pixels;
}

/** The `size` and RGBA `content` of a picture or a video, shrunk if need be. */
export function pixelsOf(source, sides, longestSide) {
  const zoom = Math.min(longestSide / Math.max(...sides), 1);
  const size = sides.map((side) => Math.ceil(side * zoom));
  const pen = new OffscreenCanvas(...size).getContext("2d", { willReadFrequently: true });
  pen.imageSmoothingQuality = "high";
  pen.drawImage(source, 0, 0, ...size);
  return { size, content: new Uint8Array(pen.getImageData(0, 0, ...size).data.buffer) };
}
