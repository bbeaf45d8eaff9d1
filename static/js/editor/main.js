// Connects the editor to the page: its keys, its pointer and its live updates.
import { isTyping } from "../dom.js";
import { Editor } from "./editor.js";
import { Overlay } from "./overlay.js";
import { drawBars, drawRelations, popoverContent } from "./panels.js";
import { Text } from "./text.js";

const data = JSON.parse(document.getElementById("editor-data").textContent);
const root = document.getElementById("editor");
const page = document.getElementById("page");
const text = new Text(document.getElementById("text"), data.text);
const editor = new Editor(data, root.dataset.url, draw);
const overlay = new Overlay(text, editor.labels);
let pointedRelation = [];
let wholeWords = true;
let drawnPart;

function draw() {
  const active = [editor.active, editor.linking?.from].filter(Boolean).map(({ place }) => place);
  drawnPart = text.nearby().join();
  overlay.draw(editor.view.marks, [...active, ...pointedRelation]);
  overlay.showPopover(editor.active?.place, data.canEdit ? popoverContent(editor) : []);
  drawRelations(editor, text, { canEdit: data.canEdit, onPoint: pointAtRelation });
  drawBars(editor);
  page.classList.toggle("linking", Boolean(editor.linking));
  Object.assign(root.dataset, { revision: editor.confirmed.revision, learnedFrom: editor.confirmed.learnedFrom });
}

function pointAtRelation(places) {
  pointedRelation = places;
  draw();
}

function applyLabel(id) {
  editor.label(id, text.selected({ wholeWords }));
  getSelection().removeAllRanges();
}

async function goOnAfter(saving) {
  if (await saving) location.assign(document.getElementById("next").href);
}

const COMMANDS = {
  finish: () => goOnAfter(editor.finish({ acceptAll: false })),
  acceptAll: () => goOnAfter(editor.finish({ acceptAll: true })),
  skip: () => goOnAfter(editor.setState("skip")),
  reopen: () => editor.setState("reopen"),
};

function commandFor(event) {
  const { key, shiftKey, target } = event;
  const isModified = event.ctrlKey || event.metaKey;
  if (!isModified && !event.altKey && !shiftKey && (key === "ArrowRight" || key === "ArrowLeft")) {
    return () => editor.step(key === "ArrowRight" ? 1 : -1);
  }
  if (key === "Escape") return () => editor.select(null);
  if (!data.canEdit || event.repeat) return null;
  if (key === "Enter") {
    if (isModified || shiftKey) return isModified ? COMMANDS.finish : COMMANDS.acceptAll;
    return target.matches("a, summary, button:not(.tag)") ? null : () => editor.accept();
  }
  if (isModified) return null;
  if (key === "Backspace" || key === "Delete") return () => editor.discard();
  if (key === "-") return () => editor.startLink();
  const choice = editor.linking?.choices?.[key - 1];
  if (choice) return () => editor.link(choice);
  const label = data.labels.find((each) => each.key === key.toLowerCase());
  return label && (() => applyLabel(label.id));
}

document.addEventListener("keydown", (event) => {
  const command = !isTyping(event) && commandFor(event);
  if (!command) return;
  event.preventDefault();
  command();
  if (editor.active) overlay.reveal(editor.active.place);
});

for (const button of root.querySelectorAll("[data-label], [data-command]")) {
  const { label, command } = button.dataset;
  button.addEventListener("click", label ? () => applyLabel(Number(label)) : COMMANDS[command]);
}
// A click on a button takes neither the selection from the text nor Enter from the suggestions.
root.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

document.addEventListener("mouseup", (event) => {
  if (!event.target.closest("button")) wholeWords = !event.altKey;
});
page.addEventListener("click", (event) => {
  if (event.composedPath().some((node) => node.id === "popover")) return;
  if (event.target.matches(".tag")) getSelection().removeAllRanges();
  editor.select(getSelection().isCollapsed ? overlay.markAt(event) : null);
});
page.addEventListener("focusin", ({ target }) => {
  if (target.matches(".tag") && !editor.linking) editor.select(overlay.markAt({ target }));
});
page.addEventListener("pointermove", (event) => Object.assign(editor, { pointedAt: overlay.markAt(event) }));
page.addEventListener("pointerleave", () => Object.assign(editor, { pointedAt: null }));

for (const topic of ["suggestions", "sheets", "facts"]) {
  document.body.addEventListener(`${topic}-changed`, () => editor.outbox.refresh());
}
window.addEventListener("scroll", () => text.nearby().join() !== drawnPart && draw(), { passive: true });
new ResizeObserver(draw).observe(document.getElementById("text"));
document.fonts.addEventListener("loadingdone", draw);

draw();
const offset = Number(location.hash.match(/^#at-(\d+)$/)?.[1]);
if (offset) overlay.reveal([offset, offset + 1]);
