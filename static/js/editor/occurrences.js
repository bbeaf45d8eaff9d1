// Label once, apply everywhere: the dialog that previews a span's other occurrences.
import { byId, element, toast } from "../dom.js";
import { ask, outbox } from "../outbox.js";
import { isSuggestion, piecesOf } from "./sheet.js";

const dialog = byId("elsewhere");
const form = dialog.querySelector("form");
const list = byId("occurrences");
let subject; // { desk, place }
let latestRequest = 0;

const ticked = () => new FormData(form).getAll("target").map((target) => target.split(",").map(Number));

function count() {
  byId("apply").textContent = `Label ${ticked().length} of ${list.querySelectorAll("input").length}`;
}

async function load() {
  const request = ++latestRequest;
  const { desk, place } = subject;
  const query = new URLSearchParams({
    start: place[0],
    end: place[1],
    label: place[2],
    scope: form.elements.scope.value,
  });
  const note = (words) => list.replaceChildren(element("p", { className: "empty muted" }, words));
  note("Looking…");
  count();
  await outbox.flush(); // so that the span itself is not offered
  const response = await ask(`${desk.url}${desk.document.id}/occurrences/?${query}`).catch(() => null);
  const html = response?.ok && (await response.text());
  if (request !== latestRequest) return;
  if (html) list.innerHTML = html;
  else note("The server is not answering.");
  count();
}

export function showOccurrences(desk) {
  const { active, text, schema } = desk.editor;
  if (!active || isSuggestion(active) || piecesOf(active).length > 1)
    return toast("Pick one of your unbroken spans first.");
  const [start, end, label] = active.place;
  subject = { desk, place: active.place };
  byId("elsewhere-title").textContent =
    `Label “${text.slice(start, end)}” as ${schema.labels.get(label)?.name} elsewhere`;
  dialog.showModal();
  load();
}

form.addEventListener("change", ({ target }) => (target.name === "scope" ? load() : count()));
byId("untick").addEventListener("click", () => {
  for (const box of list.querySelectorAll("input")) box.checked = false;
  count();
});
form.addEventListener("submit", () => {
  const { desk, place } = subject;
  if (ticked().length) desk.editor.act("apply", { label: place[2], targets: ticked(), documentId: desk.document.id });
});
