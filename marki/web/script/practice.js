// The practice sheet: passes each event to marki/web/practice.py, and paints the view it gets back.

const element = (id) => document.getElementById(id);
const copyOf = (id) => element(id).content.firstElementChild.cloneNode(true);
// Slow work waits until the student has seen that their tap was taken.
const afterPainting = (job) => requestAnimationFrame(() => setTimeout(job));
const { course } = element("practice").dataset;
const STORE = `marki-practice ${course}`;
const NARROWEST = 0.45; // of a number's own width: any longer, and it ends in an ellipsis
const work = element("work");
// A phone's own keyboard for numbers may have no minus sign, so the sheet brings a keypad.
const touch = matchMedia("(pointer: coarse)");

addEventListener("error", ({ message }) => {
  element("notice").textContent = `marki has stopped: ${message.trim().split("\n").at(-1)}`;
});

const { python, ask, pump } = await window.marki.started;
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "16px marki-sans"; // that of a cell
let kept = stored(); // as this tab last saw it
const sheet = python.pyimport("marki.web.practice").PracticeSheet(course, kept);
let view;
let cursor; // the input at the view's cursor
let tapped; // the element that was last clicked

/** Whether a key of the browser's store names this course, with its settings in any order. */
function isOurs(key) {
  const [theirs, ours] = [key, STORE].map((text) => text.split(/[{,}] ?/).sort());
  return theirs.join() === ours.join();
}

/** The work that the browser keeps, after replacing it with any `text`. It may refuse both. */
function stored(text) {
  try {
    const key = Object.keys(localStorage).find(isOurs) ?? STORE;
    if (text !== undefined) localStorage.setItem(key, text);
    return localStorage.getItem(key) ?? "";
  } catch {
    element("not-kept").hidden = false;
    return text === undefined ? "" : stored();
  }
}

function withText(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function tableRow(tag, cells) {
  const row = document.createElement("tr");
  row.append(...cells.map((text) => withText(tag, text)));
  for (const heading of row.querySelectorAll("th")) heading.scope = "col";
  return row;
}

function paintQuestion() {
  element("practice-title").textContent = view.title;
  element("rules").replaceChildren(...view.rules.map((line) => withText("p", line)));
  element("task").textContent = view.task;
  const [header, ...records] = view.records;
  const rows = records.map((cells) => tableRow("td", cells));
  element("records").replaceChildren(tableRow("th", header), ...rows);
  const start = tableRow("td", ["Start", "", ...view.start]);
  work.tHead.replaceChildren(tableRow("th", view.columns), start);
  element("question").hidden = !view.asks;
  for (const body of [...work.tBodies]) body.remove();
  play({ word: sheet.step_word(0) });
  afterPainting(() => sheet.draw_ahead());
}

function addStep(row, step) {
  const body = work.appendChild(copyOf("step-rows"));
  const [epoch, record, cells, slip] = body.rows;
  epoch.hidden = !step.epoch;
  epoch.firstChild.textContent = step.epoch;
  record.id = `record-${row}`;
  record.firstChild.textContent = step.step;
  record.append(...step.inputs.map((text) => withText("td", text)));
  for (const [column, placeholder] of view.columns.entries()) {
    const input = cells.appendChild(copyOf("step-cell")).firstChild;
    Object.assign(input, { placeholder, ariaLabel: step.labels[column] });
    input.inputMode = touch.matches ? "none" : "text";
    input.setAttribute("aria-describedby", `record-${row} slip-${row}`);
    input.addEventListener("focus", () => input === cursor || act("select", row, column));
  }
  epoch.firstChild.colSpan = slip.firstChild.colSpan = view.columns.length;
  slip.querySelector("span").id = `slip-${row}`;
  slip.querySelector("button").addEventListener("click", () => showStep(row));
  return body;
}

/** Narrow a number that is too long for its cell, since a clipped one reads as another number. */
function fit(input) {
  const room = input.parentElement.clientWidth - 4; // less the cell's padding
  const squeeze = room / (ruler.measureText(input.value).width + 8); // with the input's border
  input.style.setProperty("--squeeze", Math.min(Math.max(squeeze, NARROWEST), 1));
}

/** Give an element this text, and have a screen reader say it if it is news. */
function say(target, text) {
  if (text && text !== target.textContent) element("spoken").textContent = text;
  target.textContent = text;
}

function paintStep(body, step) {
  body.querySelectorAll("input").forEach((input, column) => {
    if (input.value !== step.cells[column]) input.value = step.cells[column];
    input.className = step.marks[column];
    input.ariaInvalid = step.marks[column] === "wrong";
    input.readOnly = view.solved;
  });
  say(body.querySelector(".slip span"), step.slip);
  body.querySelector(".slip").hidden = !step.slip;
}

function paint() {
  const earlier = view;
  view = JSON.parse(sheet.view());
  cursor = undefined; // so that a cell which goes does not report that it was left
  if (view.exercise !== earlier?.exercise || view.title !== earlier.title) paintQuestion();
  while (work.tBodies.length > view.rows.length) work.tBodies[view.rows.length].remove();
  for (const [row, step] of view.rows.entries())
    paintStep(work.tBodies[row] ?? addStep(row, step), step);
  for (const button of element("question").elements)
    button.ariaPressed = button.dataset.stops === String(view.stops);
  say(element("outcome"), view.outcome);
  element("tally").textContent = view.tally;
  element("practice").classList.toggle("solved", view.solved);
  element("question").disabled = view.solved;
  element("keep-weights").disabled = !view.can_keep_weights;
  element("tools").hidden = !view.cursor;
  cursor = view.cursor && work.tBodies[view.cursor[0]].querySelectorAll("input")[view.cursor[1]];
  if (document.activeElement !== cursor) work.querySelector("input:focus")?.blur();
  work.querySelectorAll("input").forEach(fit);
}

/** Pass on what is typed, and then any `event`. If another tab has saved newer work, open that. */
function send(event, ...values) {
  if (stored() === kept) {
    if (cursor) sheet.enter(cursor.value);
    if (event) sheet[event](...values);
    paint();
    kept = stored(view.saved);
  } else {
    kept = stored();
    sheet.open(kept);
    paint();
  }
}

/** Send an event of the student's, and bring the place where they go on into sight. */
function act(event, ...values) {
  send(event, ...values);
  cursor?.focus({ preventScroll: true });
  cursor?.select();
  if (cursor) cursor.closest("tbody").scrollIntoView({ block: "nearest" });
  else if (view.outcome) element("next-exercise").scrollIntoView({ block: "end" });
  else if (!view.unfinished) element("sheet").scrollTo(0, 0);
}

/** Open the panel before a step, and `run` that step. */
function play({ word, run }) {
  afterPainting(() => {
    ask("follow", word);
    if (run) window.marki.press("right");
    else pump.send({ kind: "redraw" });
  });
}

function showStep(row) {
  send();
  const step = { word: sheet.step_word(row), run: true };
  if (getComputedStyle(element("stage")).visibility === "visible") return play(step);
  history.pushState(step, ""); // the panel covers the sheet, so Back must uncover it
  followHistory();
}

function followHistory() {
  if (document.body.classList.toggle("showing-panel", Boolean(history.state))) {
    element("back-to-table").focus();
    play(history.state);
  } else {
    ask("pause");
    act();
  }
}

function pressKey({ id, textContent }) {
  if (id === "next-cell") return act("next_cell");
  cursor.focus({ preventScroll: true });
  cursor.scrollIntoView({ block: "nearest" });
  const { selectionStart: from, selectionEnd: to } = cursor;
  if (id === "erase") cursor.setRangeText("", from === to ? Math.max(from - 1, 0) : from, to);
  else cursor.setRangeText(textContent, from, to, "end");
  typedIn(cursor);
}

function typedIn(input) {
  input.className = "";
  fit(input);
}

const on = (id, type, action) => element(id).addEventListener(type, action);
// Leaving a cell can add a row or a hint, which would move a control from under the finger.
// So the focus stays where it is until the press is over.
on("practice", "mousedown", (event) => {
  if (event.target.closest("#tools, button, input:not(:focus)")) event.preventDefault();
});
// A double tap counts once, since its first half may have put the tools under the finger.
function dropSecondTap(event) {
  const isTyping = tapped?.closest("#keypad");
  tapped = event.target;
  if (event.detail > 1 && !isTyping && tapped.closest("#tools, #back-to-table"))
    event.stopPropagation();
}
addEventListener("click", dropSecondTap, { capture: true });
on("work", "click", ({ target }) => {
  if (!target.matches("input")) return;
  // The keypad has no arrows, and a finger cannot place a caret within so short a number.
  if (touch.matches || target !== document.activeElement) target.select();
  target.focus({ preventScroll: true });
});
on("work", "focusout", ({ target, relatedTarget }) => {
  if (target === cursor && !relatedTarget?.matches("input")) send();
});
on("work", "input", ({ target }) => typedIn(target));
on("work", "keydown", ({ target, key }) => {
  if (target !== cursor) return;
  if (key === "Enter") act("next_cell");
  if (key === "Tab") send(); // so that the next row is there to take the focus
});
on("keypad", "click", ({ target }) => target.matches("button") && pressKey(target));
on("keep-weights", "click", () => act("keep_weights"));
on("show-step", "click", () => showStep(view.cursor[0]));
on("back-to-table", "click", () => history.back());
on("question", "click", ({ target }) => {
  if (target.dataset.stops) act("answer", target.dataset.stops === "true");
});
on("next-exercise", "click", () => {
  send();
  if (!view.unfinished || confirm("Put this exercise away unfinished?")) act("next_exercise");
});
on("practice-about", "click", () => element("about").dispatchEvent(new Event("click")));
addEventListener("popstate", followHistory);
addEventListener("resize", () => work.querySelectorAll("input").forEach(fit));
for (const type of ["storage", "pagehide", "visibilitychange"])
  addEventListener(type, () => send());

element("practice").inert = false;
send();
followHistory();
