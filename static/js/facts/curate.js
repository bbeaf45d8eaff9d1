// The keys of the curation screen. The fact on it changes only when the person answers.
import { byId, isTyping } from "../dom.js";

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
  if (isTyping(event) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...question.querySelectorAll("[data-key]")].find(
    (own) => own.dataset.key === event.key.toLowerCase(),
  );
  if (button) {
    event.preventDefault();
    button.click();
  }
});
