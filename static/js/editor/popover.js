// The buttons beside the picked suggestion, or the choice of what a link means.
import { button, byId } from "../dom.js";
import { isSuggestion } from "./sheet.js";

let shown;

export function drawPopover(desk) {
  const { editor, overlay } = desk;
  const { active, linking, schema } = editor;
  const popover = byId("popover");
  popover.hidden = !schema.canEdit || !(linking ? active && linking.choices : isSuggestion(active));
  if (popover.hidden) return;
  // Rebuilding it without need would swallow a click that is under way.
  const content = JSON.stringify([desk.document.id, active.place, isSuggestion(active), linking?.choices]);
  if (shown !== content) popover.replaceChildren(...(linking ? choices(desk) : verdicts(desk)));
  shown = content;
  popover.classList.toggle("choosing", Boolean(linking));
  overlay.placePopover(popover, active, { isBelow: Boolean(linking) });
}

function choices(desk) {
  return desk.editor.linking.choices.map((choice, number) =>
    button(choice.title, () => desk.editor.link(choice), { key: number < 9 && `${number + 1}` }),
  );
}

function verdicts(desk) {
  return [
    button("Accept", () => desk.editor.confirm(), { key: "↵", className: "accept" }),
    button("Reject", () => desk.editor.discard(), { key: "⌫", className: "danger" }),
  ];
}
