// Reviewing facts. New results wait while someone is at work in the list, so that no row moves under them.
import { isTyping } from "./dom.js";

const list = document.getElementById("facts");
const showNew = document.getElementById("show-new");
const newSeed = document.getElementById("new-seed");
let isAskedFor = false;
let lastJudged;

const rows = () => [...list.querySelectorAll(".fact")];
const isInUse = () => rows().length > 0 && list.matches(":hover, :focus-within");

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
  if (!target.matches("button")) return;
  lastJudged = target.closest(".fact");
  lastJudged.focus({ preventScroll: true });
});

newSeed?.addEventListener("htmx:after:request", ({ detail }) => {
  if (detail.ctx.response.status === 200) {
    newSeed.reset();
    newSeed.elements.first.focus();
  }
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
