// The practice sheet: passes each event to marki/web/practice.py, and paints the view it gets back.

const element = (id) => document.getElementById(id);
const copyOf = (id) => element(id).content.firstElementChild.cloneNode(true);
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
const sheet = python.pyimport("marki.web.practice").PracticeSheet(course, stored());
let view;
let current; // the input that was last in focus

/** The work that the browser keeps, after replacing it with any `text`. It may refuse both. */
function stored(text) {
  try {
    if (text !== undefined) localStorage.setItem(STORE, text);
    return localStorage.getItem(STORE) ?? "";
  } catch {
    element("not-kept").hidden = false;
    return "";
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

const inputs = () => [...work.querySelectorAll("input")];
const placeOf = (input) => [Number(input.dataset.row), Number(input.dataset.column)];

function paintQuestion() {
  element("practice-title").textContent = view.title;
  element("rules").replaceChildren(...view.rules.map((line) => withText("p", line)));
  element("task").textContent = view.task;
  const [header, ...records] = view.records;
  const rows = records.map((cells) => tableRow("td", cells));
  element("records").replaceChildren(tableRow("th", header), ...rows);
  const start = tableRow("td", ["start", "", "", ...view.start]);
  work.tHead.replaceChildren(tableRow("th", ["step", ...view.columns]), start);
  element("question").hidden = !view.asks;
  for (const body of [...work.tBodies]) body.remove();
}

function addStep(row) {
  const body = work.appendChild(copyOf("step-rows"));
  for (const column of view.columns.keys()) {
    const input = body.rows[0].appendChild(copyOf("step-cell")).firstChild;
    Object.assign(input.dataset, { row, column });
    input.inputMode = touch.matches ? "none" : "text";
    input.setAttribute("aria-describedby", `record-${row} slip-${row}`);
  }
  body.querySelector("th").id = `record-${row}`;
  body.querySelector(".slip span").id = `slip-${row}`;
  body.querySelector(".slip td").colSpan = view.columns.length + 1;
  body.querySelector(".slip button").addEventListener("click", () => showStep(row));
  return body;
}

/** Narrow a number that is too long for its cell, since a clipped one reads as another number. */
function fit(input) {
  input.style.removeProperty("--squeeze");
  if (input.value.length < 4 || input.scrollWidth <= input.clientWidth) return;
  const squeeze = input.clientWidth / (input.scrollWidth + 6);
  input.style.setProperty("--squeeze", Math.max(squeeze, NARROWEST));
}

function paintStep(body, step) {
  body.classList.toggle("begins-epoch", step.begins_epoch);
  body.querySelector(".record").textContent = step.record;
  body.querySelector(".place").textContent = step.place;
  body.querySelectorAll("input").forEach((input, column) => {
    if (input.value.trim() !== step.cells[column]) input.value = step.cells[column];
    input.className = step.marks[column];
    input.ariaLabel = step.labels[column];
    input.ariaInvalid = step.marks[column] === "wrong";
    fit(input);
  });
  const slip = body.querySelector(".slip span");
  if (slip.textContent !== step.slip) element("spoken").textContent = step.slip;
  slip.textContent = step.slip;
  body.querySelector(".slip").hidden = !step.slip;
}

function paint(json) {
  const earlier = view;
  view = JSON.parse(json);
  stored(view.saved);
  if (view.title !== earlier?.title) paintQuestion();
  while (work.tBodies.length > view.rows.length) work.tBodies[view.rows.length].remove();
  for (const [row, step] of view.rows.entries()) paintStep(work.tBodies[row] ?? addStep(row), step);
  if (!current?.isConnected) current = inputs().find((input) => !input.value) ?? inputs().at(-1);
  for (const button of element("question").elements)
    button.ariaPressed = button.dataset.stops === String(view.stops);
  if (view.outcome !== earlier?.outcome) element("spoken").textContent = view.outcome;
  element("outcome").textContent = view.outcome;
  element("tally").textContent = view.tally;
  element("practice").classList.toggle("solved", view.right);
}

/** Hand a cell over to be marked, which waits until the student leaves it. */
function commit(input) {
  const [row, column] = placeOf(input);
  if (input.isConnected && input.value.trim() !== view.rows[row]?.cells[column])
    paint(sheet.enter(row, column, input.value));
}

function focusOn(input, block = "nearest") {
  input.focus({ preventScroll: true });
  input.select();
  input.closest("tbody").scrollIntoView({ block });
}

function nextCell(from = current) {
  commit(current);
  const all = inputs();
  focusOn(all[all.indexOf(from) + 1] ?? from);
}

async function showStep(row) {
  commit(current);
  document.body.classList.add("showing-panel");
  element("back-to-table").focus();
  ask("follow", sheet.step_word(Math.min(row, view.rows.length - 1)));
  await window.marki.press("right");
}

function showStart() {
  ask("follow", sheet.step_word(0));
  pump.send({ kind: "redraw" });
}

function pressKey({ id, textContent }) {
  if (id === "next-cell") return nextCell();
  current.focus({ preventScroll: true });
  const { selectionStart: from, selectionEnd: to } = current;
  if (id === "erase") current.setRangeText("", from === to ? Math.max(from - 1, 0) : from, to);
  else current.setRangeText(textContent, from, to, "end");
  current.className = "";
  fit(current);
}

const on = (id, type, action) => element(id).addEventListener(type, action);
on("work", "focusin", ({ target }) => {
  if (target.matches("input")) current = target;
});
on("work", "focusout", ({ target }) => target.matches("input") && commit(target));
// The keypad has no arrows, and a finger cannot place a caret within so short a number.
on("work", "click", ({ target }) => touch.matches && target.matches("input") && target.select());
on("work", "input", ({ target }) => {
  target.removeAttribute("class");
  fit(target);
});
on("work", "keydown", (event) => {
  if (!event.target.matches("input")) return;
  if (event.key === "Enter") nextCell();
  if (event.key === "Tab") commit(current); // so that the next row is there to take the focus
});
on("tools", "mousedown", (event) => event.preventDefault()); // the cell keeps the focus
on("keypad", "click", ({ target }) => target.matches("button") && pressKey(target));
on("keep-weights", "click", () => {
  commit(current);
  const body = current.closest("tbody");
  paint(sheet.keep_weights(placeOf(current)[0]));
  const own = [...body.querySelectorAll("input")];
  const empty = own.find((input) => !input.value);
  if (empty) focusOn(empty);
  else nextCell(own.at(-1));
});
on("show-step", "click", () => showStep(placeOf(current)[0]));
on("back-to-table", "click", () => {
  document.body.classList.remove("showing-panel");
  ask("pause");
  focusOn(current);
});
on("question", "click", ({ target }) => {
  if (!target.dataset.stops) return;
  commit(current);
  paint(sheet.answer(target.dataset.stops === "true"));
  const wrong = work.querySelector("input.wrong");
  if (wrong) focusOn(wrong, "center");
  else element("sheet").querySelector("footer").scrollIntoView({ block: "nearest" });
});
on("next-exercise", "click", () => {
  if (view.unfinished && !confirm("Put this exercise away unfinished?")) return;
  paint(sheet.next_exercise());
  element("conventions").open = false;
  element("sheet").scrollTo(0, 0);
  showStart();
});
on("practice-about", "click", () => element("about").dispatchEvent(new Event("click")));
addEventListener("resize", () => inputs().forEach(fit));
addEventListener("pagehide", () => commit(current));
document.addEventListener("visibilitychange", () => document.hidden && commit(current));

paint(sheet.view());
element("conventions").open = !view.unfinished;
element("practice").inert = false;
if (view.unfinished) current.scrollIntoView({ block: "center" });
showStart();
