// Reviewing facts. New results wait while someone is at work in the list, so that no row moves under them.
import { isTyping } from "../dom.js";

const list = document.getElementById("facts");
const showNew = document.getElementById("show-new");
let isAskedFor = false;
let lastJudged;

const rows = () => [...list.querySelectorAll(".fact")];
const isInUse = () => rows().length > 0 && list.matches(":hover, :focus-within, :has(input:checked)");

function refresh({ asked = false } = {}) {
  isAskedFor = asked;
  showNew.hidden = asked || !isInUse();
  if (showNew.hidden) list.dispatchEvent(new Event("refresh"));
}

function move(step) {
  const all = rows();
  const position = all.findIndex((row) => row.contains(document.activeElement));
  all[position < 0 ? 0 : position + step]?.focus();
}

document.body.addEventListener("facts-changed", () => refresh());
showNew.addEventListener("click", () => refresh({ asked: true }));
list.addEventListener("pointerleave", () => showNew.hidden || refresh());

// The person may have come to the list while its new rows were on their way.
list.addEventListener("htmx:before:swap", (event) => {
  if (event.detail.ctx.sourceElement === list && !isAskedFor && isInUse()) {
    event.preventDefault();
    showNew.hidden = false;
  }
});

// Keep the focus on the row, as the button is about to be replaced.
list.addEventListener("click", ({ target }) => {
  if (!target.matches(".fact button")) return;
  lastJudged = target.closest(".fact");
  lastJudged.focus({ preventScroll: true });
});

list.addEventListener("change", ({ target }) => {
  if (target.id !== "tick-all") return;
  for (const box of list.querySelectorAll("[name=ticked]")) box.checked = target.checked;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.activeElement.blur();
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const buttons = document.activeElement.closest(".fact")?.querySelectorAll("button") ?? [];
  const verdict = [...buttons].find((button) => button.dataset.key === key);
  if (verdict && !event.repeat) {
    verdict.click();
    if (key !== "u") move(1);
  } else if (key === "u") {
    lastJudged?.querySelector("[data-key=u]")?.click();
  } else if (key === "j" || key === "k") {
    move(key === "j" ? 1 : -1);
  } else if (key === "r") {
    refresh({ asked: true });
  }
});
