// The picked span's panel: its note, its attributes, and what can be done to it.
import { button, byId, element } from "../dom.js";
import { describeAttribute, isSuggestion, keyOf } from "./sheet.js";

const TYPING_PAUSE_MS = 800;
const note = byId("note");
const form = byId("new-attribute");
let subject; // { editor, mark }
let shownAttributes;
let unsaved = null; // the timer of a note that is being typed

function saveNote() {
  if (unsaved === null) return;
  clearTimeout(unsaved);
  unsaved = null;
  subject.editor.describe(subject.mark, { note: note.value });
}

export function drawInspector({ editor }) {
  const mark = isSuggestion(editor.active) ? null : editor.active;
  const isSame = mark && subject?.editor === editor && keyOf(subject.mark.place) === keyOf(mark.place);
  const isTyping = document.activeElement.matches("#inspector :is(input, textarea)");
  if (!mark && isTyping && subject.editor === editor) {
    // Closing the panel would turn the rest of their typing into commands.
    byId("inspected").textContent = "Removed or changed elsewhere";
    return;
  }
  if (!isSame) saveTyping();
  byId("inspector").hidden = !mark;
  if (!mark) return;
  subject = { editor, mark };
  byId("inspected").textContent = editor.text.slice(mark.place[0], Math.min(mark.place[1], mark.place[0] + 80));
  if (!isSame || (unsaved === null && document.activeElement !== note)) note.value = mark.note ?? "";
  const attributes = Object.entries(mark.attributes ?? {});
  if (isSame && shownAttributes === JSON.stringify(attributes)) return;
  shownAttributes = JSON.stringify(attributes);
  byId("attributes").replaceChildren(...attributes.map(attributeRow));
}

function saveTyping() {
  const { key, value } = Object.fromEntries(new FormData(form));
  form.reset();
  saveNote();
  if (key?.trim()) setAttribute(key.trim(), value.trim() || true);
}

function setAttribute(name, value) {
  subject.editor.describe(subject.mark, { attributes: { [name]: value } });
}

function attributeRow([name, value]) {
  const shown = describeAttribute([name, value]);
  const remove = button("✕", () => setAttribute(name, null), { className: "quiet", ariaLabel: `Remove ${name}` });
  return element("li", { className: "attribute" }, element("span", { className: "grow" }, shown), remove);
}

note.addEventListener("input", () => {
  clearTimeout(unsaved);
  unsaved = setTimeout(saveNote, TYPING_PAUSE_MS);
});
note.addEventListener("blur", saveNote);
window.addEventListener("pagehide", saveTyping);
form.addEventListener(
  "focusout",
  ({ relatedTarget }) => form.contains(relatedTarget) || !document.hasFocus() || saveTyping(),
);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  saveTyping();
  form.elements.key.focus();
});
