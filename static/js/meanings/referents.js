// The entity that the picked span stands for, and the search for another.
import { button, byId, element, percent } from "../dom.js";
import { ask } from "../outbox.js";
import { refill } from "./lists.js";

const REASONS = { person: "Linked by a person", row: "Matches a row", value: "A value", chain: "By its chain" };
const search = byId("referent-search");
let subject = null; // { desk, editor, place } while the search is open

export function drawReferents(desk, meanings) {
  const { active } = desk.editor;
  const [start, end, label] = active?.place ?? [];
  const mentions = meanings.found.mentions.filter((own) => own.label === label && start <= own.start && own.end <= end);
  byId("referent-card").hidden = !mentions.length;
  if (subject?.editor !== desk.editor || !mentions.some((own) => own.start === subject.place[0])) close();
  refill("referents", [desk.document.id, mentions], () => mentions.map((own) => rowOf(desk, own)));
}

function rowOf(desk, { start, end, label, name, identifier, url, reason, probability }) {
  const details = [identifier, REASONS[reason], probability < 1 && percent(probability)].filter(Boolean);
  return element(
    "li",
    { className: "attribute" },
    element(
      "div",
      { className: "grow" },
      element(url ? "a" : "span", { dir: "auto", ...(url && { href: url }) }, name),
      details.length > 0 && element("p", { className: "help" }, details.join(" · ")),
    ),
    desk.schema.canEdit && button("Change", () => open(desk, [start, end, label]), { ariaLabel: `Change ${name}` }),
  );
}

function open(desk, place) {
  subject = { desk, editor: desk.editor, place };
  byId("referent-choices").replaceChildren();
  search.parentElement.hidden = false;
  search.value = desk.editor.text.slice(place[0], place[1]);
  search.focus();
  offer();
}

function close() {
  if (search.parentElement.contains(document.activeElement)) byId("text").focus({ preventScroll: true });
  search.parentElement.hidden = true;
  subject = null;
}

async function offer() {
  const [{ desk, editor, place }, words] = [subject, search.value];
  const query = new URLSearchParams({ label: place[2], words });
  const response = await ask(`${desk.url}${desk.document.id}/referents/?${query}`).catch(() => null);
  const { entities, tables } = response?.ok ? await response.json() : { entities: [], tables: [] };
  if (subject?.place !== place || search.value !== words) return;
  const choice = (title, details, kind, edit) =>
    element(
      "button",
      { className: "small", onclick: () => editor.act(kind, { place, ...edit }) },
      element("span", { className: "clipped" }, title),
      element("small", { className: "clipped" }, details.filter(Boolean).join(" · ")),
    );
  byId("referent-choices").replaceChildren(
    ...entities.map(({ id, name, details }) => choice(name, details, "identify", { entity: id })),
    ...tables.map((table) => choice(`A new row of ${table}`, [], "newRow", { table })),
    choice("Just its own words", [], "identify", { entity: null }),
  );
}

search?.addEventListener("input", offer);
