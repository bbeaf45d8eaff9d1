// The buttons beside the picked mark.
import { button, byId, element } from "../dom.js";
import { showOccurrences } from "./occurrences.js";
import { isSuggestion } from "./sheet.js";

let shown;

export function drawPopover(desk) {
  const { editor, overlay } = desk;
  const { active, linking, growing, schema } = editor;
  const popover = byId("popover");
  popover.hidden = !schema.canEdit || !active || Boolean(growing) || Boolean(linking && !linking.choices);
  if (popover.hidden) return;
  // Rebuilding it without need would swallow a click that is under way.
  const content = JSON.stringify([desk.document.id, active.place, isSuggestion(active), linking?.choices]);
  if (shown !== content) popover.replaceChildren(...(linking ? choices(desk) : actions(desk)));
  shown = content;
  popover.classList.toggle("choosing", Boolean(linking));
  overlay.placePopover(popover, active.place);
}

function choices(desk) {
  return desk.editor.linking.choices.map((choice, number) =>
    button(choice.title, () => desk.editor.link(choice), { key: number < 9 && `${number + 1}` }),
  );
}

function actions(desk) {
  const { active, schema } = desk.editor;
  const options = [...schema.labels.values()].map(
    ({ id, name }) => new Option(name, id, false, id === active.place[2]),
  );
  const relabel = element("select", { ariaLabel: "Label", tabIndex: -1 }, ...options);
  relabel.onchange = () => {
    desk.editor.useLabel(Number(relabel.value), null);
    byId("text").focus({ preventScroll: true });
  };
  const isGuess = isSuggestion(active);
  return [
    isGuess && button("Accept", () => desk.editor.confirm(), { key: "↵", className: "accept" }),
    relabel,
    button(isGuess ? "Reject" : "Remove", () => desk.editor.discard(), { key: "⌫", className: "danger" }),
    !isGuess && button("Elsewhere", () => showOccurrences(desk), { key: "=" }),
    !isGuess && button("Piece", () => desk.editor.startPiece(), { key: "+" }),
  ].filter(Boolean);
}
