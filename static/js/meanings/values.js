// The list of dates and amounts beside the text, each of which can be corrected.
import { button, byId, element, toast } from "../dom.js";
import { overlap } from "../editor/sheet.js";
import { lighting, MOST_ROWS, refill } from "./lists.js";

const written = ({ value, unit }) => (unit ? `${value} ${unit}` : value);

export function drawValues(desk, meanings) {
  const { values: all, date, is_available } = meanings.found;
  const near = all.length > MOST_ROWS && desk.editor.text.nearby();
  const values = near ? all.filter(({ start, end }) => overlap([start, end], near)) : all;
  const doubtful = all.filter((own) => own.is_ambiguous).length;
  byId("value-card").hidden = !is_available;
  byId("value-count").textContent = doubtful ? `${all.length}, ${doubtful} ambiguous` : all.length || "";
  byId("document-date").textContent = date ? `The document is dated ${date}.` : "The document has no date.";
  if (byId("new-value")) byId("new-value").onsubmit = (event) => addValue(event, desk.editor);
  if (document.activeElement.matches("#values input") && byId("values").editor === desk.editor) return;
  byId("values").editor = desk.editor;
  refill("values", [desk.document.id, values], () => values.map((value) => rowOf(desk, meanings, value)));
}

function rowOf(desk, meanings, found) {
  const { editor } = desk; // a field that is left for the next document still saves to its own
  const { start, end, kind, readings, is_ambiguous, is_corrected } = found;
  const { canEdit } = editor.schema;
  const words = editor.text.slice(start, end);
  const correct = (value) => editor.act("value", { stretch: [start, end], valueKind: kind, value });
  const field = element("input", {
    ...lighting(meanings, [[start, end]]),
    value: written(found),
    ariaLabel: `The value of ${words}`,
    readOnly: !canEdit,
    onchange: () => correct(field.value),
    onkeydown: ({ key }) => key === "Enter" && byId("text").focus({ preventScroll: true }),
  });
  return element(
    "li",
    { className: "value" },
    element(
      "div",
      { className: "attribute" },
      element("bdi", { className: `clipped ${is_corrected ? "corrected" : ""}`, title: `${words} (${kind})` }, words),
      field,
      canEdit && button("✕", () => correct(""), { className: "quiet", ariaLabel: `${words} is no value` }),
    ),
    is_ambiguous &&
      element(
        "p",
        { className: "row" },
        element("span", { className: "state warn" }, "Ambiguous"),
        ...readings.map((own) => (canEdit ? button(own, () => correct(written({ ...found, value: own }))) : own)),
      ),
  );
}

function addValue(event, editor) {
  event.preventDefault();
  const { kind, value } = Object.fromEntries(new FormData(event.target));
  const stretch = editor.cursor ?? editor.active?.place.slice(0, 2);
  if (!stretch) return toast("Pick a span, or select some words with the arrow keys.");
  editor.act("value", { stretch, valueKind: kind, value });
  event.target.reset();
}
