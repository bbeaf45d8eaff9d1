// What every page does: signs htmx's requests, says when one has failed, and sends edits that are still waiting.
import { csrfToken, element, toast } from "./dom.js";
import { outbox } from "./outbox.js";

function showTrouble(context, cause) {
  if (context?.request?.method === "POST") {
    toast(`Not saved. ${cause}`);
  } else {
    const state = element("span", { className: "state bad" }, cause);
    document.querySelector("#activity > span")?.replaceChildren(state);
  }
}

document.addEventListener("htmx:config:request", ({ detail }) => {
  detail.ctx.request.headers["X-CSRFToken"] = csrfToken();
});

document.addEventListener("htmx:response:error", ({ detail: { ctx } }) => {
  const isExplained = ctx.response.headers.get("Content-Type")?.startsWith("text/plain");
  showTrouble(ctx, isExplained ? ctx.text : "The server refused. Reload the page.");
});

document.addEventListener("htmx:error", ({ detail }) => {
  if (detail.error?.name !== "AbortError") showTrouble(detail.ctx, "The server is not answering.");
});

document.addEventListener("submit", ({ submitter }) => {
  if (submitter?.dataset.whileSending) {
    // A button that is disabled at once would be left out of the form's data.
    setTimeout(() => Object.assign(submitter, { textContent: submitter.dataset.whileSending, disabled: true }));
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-close]")) target.closest("dialog").close();
  if (target.matches("input.link")) target.select();
  for (const menu of document.querySelectorAll(".menu[open]")) {
    menu.open = menu.contains(target) && !target.matches("a");
  }
});

// A page that the Back button brings out of the browser's memory has missed its events.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

outbox.flush();
