// The list of chains beside the text: the mentions of one thing.
import { button, byId, element, percent } from "../dom.js";
import { overlap } from "../editor/sheet.js";
import { lighting, MOST_ROWS, refill } from "./lists.js";

export function drawChains(desk, meanings) {
  const all = meanings.found.chains;
  const near = all.flatMap(({ mentions }) => mentions).length > MOST_ROWS && desk.editor.text.nearby();
  const chains = all
    .map((chain) => ({ ...chain, mentions: chain.mentions.filter((own) => !near || overlap(own, near)) }))
    .filter(({ mentions }) => mentions.length);
  byId("chain-card").hidden = !all.length;
  refill("chains", [desk.document.id, chains], () => chains.map((chain) => rowOf(desk, meanings, chain)));
}

function rowOf(desk, meanings, { name, mentions }) {
  const { text, schema } = desk.editor;
  const wordsOf = ([start, end]) => text.slice(start, Math.min(end, start + 60));
  const first = name ?? mentions[0].slice(0, 2);
  const isGuess = mentions.some(([, , probability]) => probability !== null);
  const pieces = [first, ...mentions.map((own) => own.slice(0, 2))];
  const mention = ([start, end, probability]) =>
    element(
      "li",
      { className: probability === null ? "" : "suggested", title: probability === null ? "" : percent(probability) },
      element(
        "button",
        { ...lighting(meanings, [[start, end]]), className: "quiet", onclick: () => desk.overlay.reveal([start, end]) },
        wordsOf([start, end]),
      ),
      schema.canEdit &&
        button("✕", () => desk.editor.act("isolate", { stretch: [start, end] }), {
          className: "quiet",
          ariaLabel: `Take ${wordsOf([start, end])} out of the chain of ${wordsOf(first)}`,
        }),
    );
  return element(
    "li",
    { className: "chain" },
    element(
      "div",
      { className: "attribute", ...lighting(meanings, mentions) },
      element("strong", { className: "grow clipped", dir: "auto" }, wordsOf(first)),
      schema.canEdit &&
        button("+", () => desk.editor.startJoining(first), {
          className: "quiet",
          ariaLabel: `Add to the chain of ${wordsOf(first)}`,
        }),
      schema.canEdit &&
        isGuess &&
        button("✓", () => desk.editor.act("join", { pieces }), {
          className: "quiet accept",
          ariaLabel: `Confirm the chain of ${wordsOf(first)}`,
        }),
    ),
    element("ul", { className: "mentions" }, ...mentions.filter(([start]) => start !== first[0]).map(mention)),
  );
}
