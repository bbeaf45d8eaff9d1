// Connects the parts of the editor to the page.
import { byId } from "../dom.js";
import { drawAbout } from "./about.js";
import { drawBars } from "./bars.js";
import { Desk } from "./desk.js";
import { drawInspector } from "./inspector.js";
import { COMMANDS, listenToKeys } from "./keys.js";
import { listenToPointer } from "./pointer.js";
import { drawPopover } from "./popover.js";
import { drawRelations } from "./relations.js";
import { isSuggestion } from "./sheet.js";
import { drawWhy } from "./why.js";

const TYPE_COLOURS = ["violet", "teal", "rose", "orange", "blue", "green"];

const data = JSON.parse(byId("editor-data").textContent);
const root = byId("editor");
const schema = {
  canEdit: data.canEdit,
  isLinking: data.isLinking,
  labels: new Map(data.labels.map((label) => [label.id, label])),
  types: new Map(
    data.relationTypes.map((type, i) => [type.id, { ...type, colour: TYPE_COLOURS[i % TYPE_COLOURS.length] }]),
  ),
  current: data.labels[0]?.id,
};
const desk = new Desk(schema, draw);
let shownHistory;
let meanings;

function draw() {
  const { editor, overlay } = desk;
  const { active, linking, cursor, text, sheet } = editor;
  overlay.draw({ makeRoom: editor.needsRoom });
  editor.needsRoom = false;
  overlay.drawHandles(schema.canEdit && !linking && active);
  drawPopover(desk);
  drawRelations(desk, (litRelation) => desk.overlay.draw({ litRelation }));
  drawInspector(desk);
  drawWhy(desk);
  meanings?.draw();
  drawBars(desk);
  drawAbout(desk);
  drawHistory();
  const range = cursor ?? active?.place;
  const role = active && `, ${isSuggestion(active) ? "suggested " : ""}${schema.labels.get(active.place[2])?.name}`;
  const spoken = range ? text.slice(range[0], Math.min(range[1], range[0] + 200)) + (role ?? "") : "";
  if (byId("spoken").textContent !== spoken) byId("spoken").textContent = spoken;
  byId("page").classList.toggle("linking", Boolean(linking));
  Object.assign(root.dataset, { revision: sheet.confirmed.revision, learnedFrom: sheet.confirmed.learnedFrom });
}

function drawHistory() {
  const url = `${desk.url}${desk.document.id}/history/?revision=${desk.editor.sheet.confirmed.revision}`;
  if (!byId("history").open || shownHistory === url) return;
  shownHistory = url;
  htmx.ajax("GET", url, { source: "#history", target: "#history ul" });
}

for (const button of document.querySelectorAll("[data-command]")) {
  button.addEventListener("click", () => COMMANDS[button.dataset.command](desk));
}
// A chip does what its key does, except to a span that was only just made: then it is meant for the next one.
for (const chip of root.querySelectorAll("[data-label]")) {
  chip.addEventListener("click", () => {
    const selected = desk.editor.text.selected({ wholeWords: true }) ?? desk.editor.cursor;
    if (!selected && desk.editor.isJustMade) desk.editor.letGo();
    desk.editor.useLabel(Number(chip.dataset.label), selected);
    getSelection().removeAllRanges();
  });
}
// A click on a button takes neither the selection nor the keys from the text.
document.querySelector("main").addEventListener("mousedown", (event) => {
  if (event.target.closest("button") && !event.target.closest("dialog, #new-attribute")) event.preventDefault();
});
byId("document-labels")?.addEventListener("change", ({ target }) => {
  desk.editor.act("classify", { label: Number(target.value), isOn: target.checked });
});
byId("history").addEventListener("toggle", drawHistory);

for (const topic of ["suggestions", "sheets", "facts"]) {
  document.body.addEventListener(`${topic}-changed`, () => desk.refresh({ ahead: topic === "suggestions" }));
}
listenToKeys(desk);
listenToPointer(desk);

desk.open(data.document);
byId("text").focus({ preventScroll: true });
const offset = Number(location.hash.match(/^#at-(\d+)$/)?.[1]);
if (offset) desk.overlay.reveal([offset, offset + 1]);
if (schema.isLinking) {
  import("../meanings/main.js").then(({ Meanings }) => {
    meanings = new Meanings(desk);
    meanings.draw();
  });
}

window.addEventListener("scroll", () => desk.overlay.isOutOfDate && draw(), { passive: true });
window.addEventListener("resize", draw);
document.fonts.addEventListener("loadingdone", () => {
  desk.overlay.forgetWidths();
  draw();
});
