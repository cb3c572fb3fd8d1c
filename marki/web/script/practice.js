// The practice sheet: passes each event to marki/web/practice.py, and paints the view it gets back.

import { started } from "./page.js";
import { element } from "./parts.js";
import { ask, fail, python } from "./tab.js";

// Slow work waits until the student has seen that their tap was taken.
const afterPainting = (job) => requestAnimationFrame(() => setTimeout(job));
const [practice, work, question] = ["practice", "work", "question"].map(element);
const { course } = practice.dataset;
const STORE = `marki-practice ${course}`;
// A phone's own keyboard for numbers may have no minus sign, so the sheet brings a keypad.
const touch = matchMedia("(pointer: coarse)");

addEventListener("error", fail);
await started;
let kept = stored(); // as this tab last saw it
const sheet = python.pyimport("marki.web.practice").PracticeSheet(course, kept);
let view;
let cursor; // the input at the view's cursor
let tapped; // the element that was last clicked

/** The work that the browser keeps, after replacing it with any `text`. It may refuse both. */
function stored(text) {
  // The course may have been written with its settings in another order.
  const settings = (key) => String(key.split(/[{,}] ?/).sort());
  try {
    const key = Object.keys(localStorage).find((key) => settings(key) === settings(STORE)) ?? STORE;
    if (text) localStorage[key] = text;
    return localStorage[key] ?? "";
  } catch {
    element("not-kept").hidden = false;
    return text ? stored() : "";
  }
}

/** Narrow a number that is too long for its cell, since a clipped one reads as another number. */
function fit(input) {
  input.style = "";
  const share = input.clientWidth / input.scrollWidth;
  if (share < 1) input.style = `--share: ${share}`;
}

/** Give an element this text, and have a screen reader say it if it is news. */
function say(target, text) {
  if (text && text !== target.textContent) element("spoken").textContent = text;
  target.textContent = text;
}

function paintStep({ html, cells, marks, slip }, row) {
  if (!work.tBodies[row]) work.insertAdjacentHTML("beforeend", html);
  work.tBodies[row].querySelectorAll("input").forEach((input, column) => {
    if (input.value !== cells[column]) input.value = cells[column];
    Object.assign(input, {
      className: marks[column],
      ariaInvalid: marks[column] === "wrong",
      readOnly: view.solved,
      inputMode: touch.matches ? "none" : "text",
    });
    fit(input);
  });
  say(element(`slip-${row}`), slip);
}

function paint() {
  const earlier = view?.exercise;
  view = JSON.parse(sheet.view());
  cursor = null; // so that a cell which goes does not report that it was left
  if (view.exercise !== earlier) {
    for (const [id, html] of Object.entries(view.question)) element(id).innerHTML = html;
    play({ word: sheet.step_word(0) });
    afterPainting(() => sheet.draw_ahead());
  }
  while (work.tBodies[view.rows.length]) work.lastElementChild.remove();
  view.rows.forEach(paintStep);
  for (const button of question.elements) button.ariaPressed = button.value === String(view.stops);
  question.hidden = !view.asks;
  question.disabled = view.solved;
  practice.classList.toggle("solved", view.solved);
  say(element("outcome"), view.outcome);
  element("tally").textContent = view.tally;
  element("keep-weights").disabled = !view.can_keep_weights;
  element("tools").hidden = !view.cursor;
  cursor = element(`cell-${view.cursor}`);
  if (document.activeElement !== cursor) work.querySelector("input:focus")?.blur();
}

/** Pass on what is typed, and then any `event`. If another tab has saved newer work, open that. */
function send(event, ...values) {
  const isLatest = stored() === kept;
  if (isLatest) {
    if (cursor) sheet.enter(cursor.value);
    if (event) sheet[event](...values);
  } else {
    sheet.open(stored());
  }
  paint();
  kept = stored(isLatest && view.saved);
}

/** Send an event of the student's, and bring the place where they go on into sight. */
function act(...event) {
  send(...event);
  if (cursor) {
    cursor.focus({ preventScroll: true });
    cursor.select();
    cursor.closest("tbody").scrollIntoView({ block: "nearest" });
  } else if (view.outcome) element("next-exercise").scrollIntoView(false);
  else if (!view.unfinished) element("sheet").scrollTo(0, 0);
}

/** Open the panel before a step, and `run` that step. */
function play({ word, run }) {
  afterPainting(() => {
    ask("follow", word);
    if (run) window.marki.press("right");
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

function typedIn(input) {
  input.className = "";
  fit(input);
}

// What a click on each control does, by its name
const CLICKS = {
  cell(input) {
    // The keypad has no arrows, and a finger cannot place a caret within so short a number.
    if (touch.matches || input !== document.activeElement) input.select();
    input.focus({ preventScroll: true });
  },
  key({ id, textContent }) {
    cursor.focus({ preventScroll: true });
    cursor.scrollIntoView({ block: "nearest" });
    const { selectionStart: from, selectionEnd: to } = cursor;
    if (id === "erase") cursor.setRangeText("", from === to ? Math.max(from - 1, 0) : from, to);
    else cursor.setRangeText(textContent, from, to, "end");
    typedIn(cursor);
  },
  next: () => act("next_cell"),
  keep: () => act("keep_weights"),
  answer: ({ value }) => act("answer", value === "true"),
  show: ({ value }) => showStep(Number(value || view.cursor[0])),
  back: () => history.back(),
  another() {
    send();
    if (!view.unfinished || confirm("Put this exercise away unfinished?")) act("next_exercise");
  },
};

addEventListener("click", ({ target, detail }) => {
  // A double tap counts once, since its first half may have put the tools under the finger.
  const isSecondHalf = detail > 1 && !tapped?.closest("#keypad");
  tapped = target;
  if (!(isSecondHalf && target.closest("#tools, #back-to-table"))) CLICKS[target.name]?.(target);
});
// Leaving a cell can add a row or a hint, which would move a control from under the finger.
// So the focus stays where it is until the press is over.
practice.onmousedown = (event) => {
  if (event.target.closest("#tools, button, input:not(:focus)")) event.preventDefault();
};
work.addEventListener("focusin", ({ target }) => {
  if (target !== cursor && target.name === "cell") {
    act("select", ...target.id.match(/\d+/g).map(Number));
  }
});
work.addEventListener("focusout", ({ target, relatedTarget }) => {
  if (target === cursor && relatedTarget?.name !== "cell") send();
});
work.oninput = ({ target }) => typedIn(target);
work.onkeydown = ({ target, key }) => {
  if (target !== cursor) return;
  if (key === "Enter") act("next_cell");
  if (key === "Tab") send(); // so that the next row is there to take the focus
};
addEventListener("popstate", followHistory);
addEventListener("resize", () => work.querySelectorAll("input").forEach(fit));
for (const type of ["storage", "pagehide", "visibilitychange"]) {
  addEventListener(type, () => send());
}

practice.inert = false;
send();
followHistory();
