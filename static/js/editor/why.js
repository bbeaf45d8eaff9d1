// Why the picked suggestion was made.
import { byId, percent } from "../dom.js";
import { isSuggestion } from "./sheet.js";

const REASONS = {
  learned: (label) => `Its words and their context resemble the ${label} spans that have been marked.`,
  pretrained: (label) => `The pretrained tagger reads it as a name of the kind that ${label} stands for.`,
  name: (label) => `The same words have been marked as ${label} before.`,
  dictionary: (label) => `It is in the dictionary for ${label}.`,
  rule: (label) => `It matches a rule for ${label}, listed under Models.`,
  wrapper: (label) => `It stands where ${label} does on the labelled pages of this template.`,
  correction: () => "It is the likeliest reading, given the corrections in this document.",
  imported: () => "It came with the imported file, from another model.",
};

export function drawWhy({ editor: { active, text, schema } }) {
  const card = byId("why");
  card.hidden = !isSuggestion(active);
  if (card.hidden) return;
  const [start, end, id] = active.place;
  const label = schema.labels.get(id)?.name;
  card.querySelector("h2").textContent = `Why “${text.slice(start, Math.min(end, start + 80))}”?`;
  card.querySelector("p").textContent =
    `${REASONS[active.reason](label)} The chance that it is exactly right is ${percent(active.probability)}.`;
}
