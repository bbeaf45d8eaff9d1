// The heading, the palette, and the bar that finishes a document.
import { byId, percent } from "../dom.js";
import { outbox } from "../outbox.js";

const command = (name) => document.querySelector(`[data-command="${name}"]`);
const pageTitle = document.title.slice(byId("title").textContent.length);

function showState(id, tone, textContent) {
  Object.assign(byId(id), { className: `state ${tone}` });
  if (byId(id).textContent !== textContent) byId(id).textContent = textContent;
}

export function drawBars({ editor, document: { title, progress, suggestedLabels } }) {
  const { view, confirmed } = editor.sheet;
  byId("title").textContent = title;
  document.title = title + pageTitle;
  byId("progress").value = progress.done / progress.all;
  byId("progress-text").textContent =
    `${progress.done.toLocaleString("en")} of ${progress.all.toLocaleString("en")} done`;
  showState("sheet-state", view.state, view.state[0].toUpperCase() + view.state.slice(1));
  if (confirmed.isPrivate) showState("company", "busy", "Blind: only you see this sheet");
  else showState("company", "warn", confirmed.others.length ? `In the hands of ${confirmed.others.join(", ")}` : "");
  for (const box of document.querySelectorAll("#document-labels input")) {
    box.checked = view.documentLabels.includes(Number(box.value));
    const chance = view.state !== "done" && !box.checked && suggestedLabels[box.value];
    box.parentElement.querySelector(".state").textContent = chance ? `${percent(chance)} likely` : "";
  }
  if (!editor.schema.canEdit) return;

  for (const chip of document.querySelectorAll("[data-label]"))
    chip.ariaPressed = Number(chip.dataset.label) === editor.schema.current;
  const { length } = outbox.waiting;
  if (outbox.trouble) showState("saving", "bad", `${outbox.trouble}: ${length} not saved yet`);
  else showState("saving", length ? "busy" : "good", length ? "Saving…" : "Saved");

  const open = editor.sheet.suggestions.length;
  command("reopen").hidden = view.state === "open";
  command("skip").hidden = view.state !== "open";
  command("acceptAll").hidden = !confirmed.isSuggesting;
  command("acceptAll").firstChild.data = editor.sheet.records.length ? "Accept all, done " : "Accept spans, done ";
  command("acceptAll").classList.toggle("primary", open > 0);
  command("finish").classList.toggle("primary", open === 0);
  const { sure } = editor.sheet;
  command("acceptSure").hidden = !sure.length;
  command("acceptSure").textContent = `Accept ${sure.length} above 95% (${errorsIn(sure)} expected wrong)`;
  byId("hint").textContent = hint(editor, open);
}

function errorsIn(suggestions) {
  const errors = suggestions.reduce((sum, { probability }) => sum + 1 - probability, 0);
  return errors.toFixed(errors < 0.1 ? 2 : errors < 10 ? 1 : 0);
}

function hint({ linking, growing, joining, schema, sheet: { view, confirmed } }, open) {
  const added = [...schema.labels.values()].filter(({ id }) => !confirmed.completeLabels.includes(id));
  if (outbox.trouble === "Signed out") return "Sign in again in another tab. Your edits are kept, and will be sent.";
  if (linking) return "Click the span to link to, or pick it with , and . and press Enter. Esc cancels.";
  if (joining) return "Click or drag over another mention of it, or select one and press Enter. Esc cancels.";
  if (growing) return "Drag over the other piece, or select it with the arrows and press Enter.";
  if (confirmed.state === "done" && view.state === "done" && added.length) {
    const names = added.length > 3 ? `${added.length} labels` : added.map(({ name }) => name).join(", ");
    return `Not yet checked for ${names}. Press Done when it is.`;
  }
  if (open) return `Done alone counts the ${open > 1 ? `${open} suggested spans` : "suggested span"} as wrong.`;
  return view.marks.length
    ? "Done says that no span is missing."
    : "Drag over some words to mark them. A label's key relabels.";
}
