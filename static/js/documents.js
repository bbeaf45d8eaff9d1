// Ticking documents. The list stands still while any is ticked, so that an action gets the rows that were seen.
const list = document.getElementById("documents");

list.addEventListener("change", ({ target }) => {
  if (target.id !== "tick-all") return;
  for (const box of list.querySelectorAll("[name=document]")) box.checked = target.checked;
});

list.addEventListener("htmx:before:swap", (event) => {
  if (list.querySelector("[name=document]:checked")) event.preventDefault();
});
