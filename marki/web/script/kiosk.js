// What an exhibit's page does that another does not: it shuts out the browser, and shows pictures.

import { pixelsOf } from "./files.js";

const SLIDE_SIDE = 1920; // pixels

/** Take away the menus, zooming, dropping and shortcuts that a page is able to. */
export function lockBrowser() {
  const refuse = (event) => event.preventDefault();
  const types = "contextmenu wheel gesturestart dragstart dragover drop selectstart auxclick";
  for (const type of types.split(" ")) addEventListener(type, refuse, { passive: false });
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.key)) refuse(event);
  });
}

/** Decode each of the tour's pictures for Python. */
export async function decodeSlides(tab, python) {
  const files = tab.pictures();
  for (const [number, bytes] of files.toJs().entries()) {
    const picture = await createImageBitmap(new Blob([bytes]));
    const size = [picture.width, picture.height];
    const pixels = pixelsOf(picture, size, SLIDE_SIDE);
    picture.close();
    const content = python.toPy(pixels.content);
    tab.take_picture(number, ...pixels.size, content);
    content.destroy();
  }
  files.destroy();
}
