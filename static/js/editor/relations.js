// The list of relations beside the text.
import { button, byId, csrfToken, element, percent, toast } from "../dom.js";
import { describeAttribute, isSuggestion, overlap, placesOf } from "./sheet.js";

const MOST_ROWS = 200; // beyond that, the list follows the scrolling
const list = byId("relations");
let shown;

/** `light` is told which relation the pointer or the focus is on. */
export function drawRelations(desk, light) {
  const all = desk.editor.sheet.view.relations;
  const near = all.length > MOST_ROWS && desk.editor.text.nearby();
  const relations = near ? all.filter((relation) => placesOf(relation).some((place) => overlap(place, near))) : all;
  const content = JSON.stringify([desk.document.id, all.length, relations]);
  if (shown === content) return;
  shown = content;
  const focused = [...list.children].findIndex((row) => row.contains(document.activeElement));
  const rows = relations.map((relation) => rowOf(desk, relation, light));
  list.replaceChildren(...rows);
  byId("no-relations").hidden = all.length > 0;
  byId("relation-count").textContent = near ? `${rows.length} in view, of ${all.length}` : all.length || "";
  if (focused >= 0) (rows[focused] ?? rows.at(-1) ?? byId("text")).focus({ preventScroll: true });
}

function rowOf(desk, relation, light) {
  const { text, schema } = desk.editor;
  const { name, roles, colour } = schema.types.get(relation.type) ?? { name: "New type", roles: [] };
  const isGuess = isSuggestion(relation);
  const isPair = roles.length === 2 && relation.args.length === 2;
  const values = relation.args.map(([role, [start, end]], number) => {
    const inner = schema.types.get(relation.inner?.[number]);
    const value = text.slice(start, Math.min(end, start + 80)) + (inner ? ` (${inner.name})` : "");
    return isPair ? value : `${roles.find(({ id }) => id === role)?.name}: ${value}`;
  });
  const parts = values.flatMap((value, number) => [number > 0 && (isPair ? " → " : ", "), element("bdi", {}, value)]);
  const details = [...Object.entries(relation.attributes ?? {}).map(describeAttribute), relation.note].filter(Boolean);
  const verdict = (sign, word, isRight) =>
    button(sign, () => desk.editor.judgeRelation(relation, isRight), {
      className: `quiet ${isRight ? "accept" : "danger"}`,
      ariaLabel: `${word} ${values.join(", ")}`,
    });
  return element(
    "li",
    {
      className: `relation ${colour} ${isGuess ? "suggested" : ""}`,
      tabIndex: 0,
      onpointerenter: () => light(relation),
      onpointerleave: () => light(null),
      onblur: () => light(null),
      onfocus() {
        desk.overlay.reveal(placesOf(relation)[0]);
        light(relation);
      },
    },
    element(
      "div",
      { className: "grow" },
      element("small", {}, isGuess ? `${name} · ${percent(relation.probability)}` : name),
      ...parts,
      details.length > 0 && element("p", { className: "muted" }, details.join(" · ")),
    ),
    schema.canEdit &&
      isPair &&
      button("Seed", () => addSeed(desk, relation), {
        className: "quiet",
        ariaLabel: `Seed with ${values.join(", ")}`,
      }),
    schema.canEdit && isGuess && verdict("✓", "Accept", true),
    schema.canEdit && verdict("✕", isGuess ? "Reject" : "Remove", false),
  );
}

async function addSeed(desk, { type, args }) {
  const { text, schema } = desk.editor;
  const wordsOf = ({ id }) => text.slice(...args.find(([role]) => role === id)[1].slice(0, 2));
  const [first, second] = schema.types.get(type).roles.map(wordsOf);
  const response = await fetch(new URL(`../facts/${type}/verdicts/`, new URL(desk.url, location)), {
    method: "POST",
    headers: { "X-CSRFToken": csrfToken(), "HX-Request": "true" },
    body: new URLSearchParams([
      ["value", first],
      ["value", second],
      ["status", "seed"],
    ]),
  }).catch(() => null);
  toast(response?.ok ? `${first} → ${second} is a seed.` : "The seed was not saved. Try again.");
}

const ROW_KEYS = {
  ArrowDown: (row) => row.nextElementSibling?.focus(),
  ArrowUp: (row) => row.previousElementSibling?.focus(),
  Enter: (row) => row.querySelector(".accept")?.click(),
  Backspace: (row) => row.querySelector(".danger")?.click(),
  Delete: (row) => row.querySelector(".danger")?.click(),
};

list.addEventListener("keydown", (event) => {
  if (!event.target.matches(".relation") || !ROW_KEYS[event.key] || event.ctrlKey || event.metaKey || event.shiftKey)
    return;
  event.preventDefault();
  event.stopPropagation();
  ROW_KEYS[event.key](event.target);
});
