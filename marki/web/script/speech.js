// The words round the picture: the page's own, and a screen reader's button for each control.

/** Put the words of marki/web/words.py where the elements within `root` ask for them. */
export function translate(root, words, language) {
  root.lang = language;
  for (const each of root.querySelectorAll("[data-word], [data-label]")) {
    const { word, hint, label } = each.dataset;
    if (word) each.textContent = words[word];
    if (hint) each.title = words[hint];
    if (label) each.ariaLabel = words[label];
  }
}

/** A button stays while its place does, as when Run becomes Pause, and so keeps the focus. */
export function showControls(group, controls) {
  const hadFocus = group.matches(":focus-within");
  const old = new Map([...group.children].map((button) => [button.dataset.place, button]));
  for (const [control, label, place] of controls) {
    const button = old.get(place) ?? group.appendChild(document.createElement("button"));
    old.delete(place);
    Object.assign(button.dataset, { control, place });
    button.style = place;
    if (button.ariaLabel !== label) button.ariaLabel = label;
  }
  for (const button of old.values()) button.remove();
  if (hadFocus && !group.matches(":focus-within")) group.firstChild?.focus();
}
