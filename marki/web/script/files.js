// Files in and out. The browser decodes pictures, and marki/web/dropped.py does the rest.

import { newPen } from "./painter.js";

const LONGEST_SIDE = 480; // pixels: enough to keep a pen stroke
const MOST_BYTES = 250e6; // marki's limit for one file, here for all together
const HIDDEN = /(^|\/)(\.|__MACOSX|@eaDir)/;
const PICTURE = /\.(png|jpe?g|bmp|gif|webp|tiff?|hei[cf]|avif)$/i;

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

/** The RGBA `bytes` of a picture or a video, shrunk if need be, and their `shape` as an array. */
export function pixelsOf(source, sides, longestSide) {
  const zoom = Math.min(longestSide / Math.max(...sides), 1);
  const size = sides.map((side) => Math.ceil(side * zoom));
  const pen = newPen(size, { willReadFrequently: true });
  pen.imageSmoothingQuality = "high";
  pen.drawImage(source, 0, 0, ...size);
  const { data, height, width } = pen.getImageData(0, 0, ...size);
  return { bytes: data, shape: [height, width, 4] };
}

/** `pixelsOf` a picture's file. */
export async function decoded(file, longestSide) {
  const picture = await createImageBitmap(file);
  const pixels = pixelsOf(picture, [picture.width, picture.height], longestSide);
  picture.close();
  return pixels;
}

/** Hand Python some files, each a name and a File, or have the panel say why not. */
export async function openFiles({ send, words }, named) {
  const files = [];
  let total = 0;
  try {
    for await (const [name, file] of named) {
      if (HIDDEN.test(name)) continue;
      const isPicture = PICTURE.test(name) || file.type.startsWith("image/");
      const picture = isPicture && (await decoded(file, LONGEST_SIDE).catch(() => null));
      if (picture === null) throw new Error(words.unreadable.replace("{name}", () => name));
      total += picture ? picture.bytes.length : file.size;
      if (total > MOST_BYTES) throw new Error(words.too_large);
      files.push([name, picture || { bytes: new Uint8Array(await file.arrayBuffer()) }]);
    }
    send("files", files);
  } catch (error) {
    send("remark", error.message);
  }
}

/** Open whatever is dropped on a pump's stage. */
export function acceptDrops(pump) {
  pump.stage.ondragover = (event) => event.preventDefault();
  pump.stage.ondrop = (event) => {
    event.preventDefault();
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    if (items.length) openFiles(pump, inTurn(items.map(filesOfItem)));
  };
}

async function* inTurn(lists) {
  for (const list of lists) yield* await list;
}

/** An item can be read only during its event. */
function filesOfItem(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return [[file.name, file]];
  // Chromium reads no entries for a page from the disk, and other browsers have no handles.
  return item.getAsFileSystemHandle?.().then(filesOfHandle) ?? filesOfEntry(entry);
}

async function* filesOfHandle(handle, path = handle.name) {
  if (handle.kind === "file") yield [path, await handle.getFile()];
  else for await (const [name, each] of handle) yield* filesOfHandle(each, `${path}/${name}`);
}

async function* filesOfEntry(entry, reader = entry.createReader?.()) {
  if (entry.isFile) {
    yield [entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))];
    return;
  }
  const entries = await new Promise((...ends) => reader.readEntries(...ends));
  for (const each of entries) yield* filesOfEntry(each);
  if (entries.length) yield* filesOfEntry(entry, reader); // a reader gives only some at a time
}
