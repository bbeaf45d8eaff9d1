// A key presses the button of the question on show that names it.
import { byId, isTyping } from "../dom.js";

document.addEventListener("keydown", (event) => {
  if (isTyping(event) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...byId("question").querySelectorAll("[data-key]")].find(
    (own) => own.dataset.key === event.key.toLowerCase(),
  );
  if (button) {
    event.preventDefault();
    button.click();
  }
});
