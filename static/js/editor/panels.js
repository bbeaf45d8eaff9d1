// Everything around the text: the popover's buttons, the list of relations, and the two bars.
import { element } from "../dom.js";
import { percent } from "./overlay.js";
import { isSuggestion } from "./sheet.js";

const byId = (id) => document.getElementById(id);
const command = (name) => document.querySelector(`[data-command="${name}"]`);

function button(text, key, className, onclick, ariaLabel = null) {
  return element(
    "button",
    { className: `small ${className}`, onclick, ariaLabel },
    text,
    key && element("kbd", {}, key),
  );
}

export function popoverContent(editor) {
  const { active, linking } = editor;
  if (linking?.choices) {
    return linking.choices.map((choice, i) =>
      button(editor.types.get(choice.type).name, i < 9 && `${i + 1}`, "", () => editor.link(choice)),
    );
  }
  if (linking || !active) return [];
  const link = editor.types.size > 0 && button("Link", "-", "", () => editor.startLink());
  const accept = isSuggestion(active) && button("Accept", "↵", "accept", () => editor.accept());
  return [accept, button(accept ? "Reject" : "Remove", "⌫", "danger", () => editor.discard()), link].filter(Boolean);
}

let shownRelations;

export function drawRelations(editor, text, { canEdit, onPoint }) {
  const { relations } = editor.view;
  if (shownRelations === JSON.stringify(relations)) return;
  shownRelations = JSON.stringify(relations);
  const rows = relations.map((relation) => {
    const isGuess = isSuggestion(relation);
    const values = relation.places.map(([start, end]) => text.slice(start, end)).join(" → ");
    const name = editor.types.get(relation.type)?.name ?? "New type";
    const caption = element("small", {}, isGuess ? `${name} · ${percent(relation.probability)}` : name);
    const verdict = (sign, className, word, isRight) =>
      button(sign, "", `quiet ${className}`, () => editor.judgeRelation(relation, isRight), `${word} ${values}`);
    return element(
      "li",
      {
        className: `relation ${isGuess ? "suggested" : ""}`,
        onpointerenter: () => onPoint(relation.places),
        onpointerleave: () => onPoint([]),
      },
      element("div", { className: "grow" }, caption, values),
      canEdit && isGuess && verdict("✓", "accept", "Accept", true),
      canEdit && (isGuess || relation.id) && verdict("✕", "danger", isGuess ? "Reject" : "Remove", false),
    );
  });
  byId("relations").replaceChildren(...rows);
  byId("no-relations").hidden = rows.length > 0;
}

export function drawBars(editor) {
  const { state } = editor.view;
  const { edits, trouble } = editor.outbox;
  Object.assign(byId("sheet-state"), {
    className: `state ${state}`,
    textContent: state[0].toUpperCase() + state.slice(1),
  });
  if (!command("finish")) return;

  const waiting = edits.length ? `: ${edits.length} not saved yet` : "";
  const [tone, saving] = trouble ? ["bad", trouble + waiting] : edits.length ? ["busy", "Saving…"] : ["good", "Saved"];
  Object.assign(byId("saving"), { className: `state ${tone}`, textContent: saving });

  const open = editor.suggestions.length;
  command("reopen").hidden = state === "open";
  command("skip").hidden = state !== "open";
  command("acceptAll").classList.toggle("primary", open > 0);
  command("finish").classList.toggle("primary", open === 0);
  byId("done-means").textContent = hint(editor, open);
}

function hint({ linking, labels, view, confirmed }, open) {
  const added = [...labels.values()].filter(({ id }) => !confirmed.completeLabels.includes(id));
  if (linking) return "Click the span to link to, or reach it with the arrows and press Enter. Esc cancels.";
  if (confirmed.state === "done" && view.state === "done" && added.length) {
    return `Not yet checked for ${added.map(({ name }) => name).join(", ")}. Press Done when it is.`;
  }
  if (open) return `Done alone counts the ${open > 1 ? `${open} open suggestions` : "open suggestion"} as wrong.`;
  return view.marks.length ? "Done says that nothing is missing." : "Select some text, then press a label's key.";
}
