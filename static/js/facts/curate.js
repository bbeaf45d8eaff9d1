// The keys of the curation screen. The fact on it changes only when the person answers.
import { byId } from "../dom.js";
import "./keyed.js";

const question = byId("question");

function showFixing(isShown) {
  byId("fixing").hidden = !isShown;
  if (isShown) byId("answer").elements.first.focus();
  else document.activeElement.blur();
}

question.addEventListener("click", ({ target }) => {
  if (target.closest("#fix")) showFixing(byId("fixing").hidden);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && byId("fixing")) showFixing(false);
});
