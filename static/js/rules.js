// The list of rules keeps still while one is being rewritten.
const list = document.getElementById("rules");

list.addEventListener("htmx:beforeSwap", (event) => {
  if (list.querySelector("details[open]")) event.preventDefault();
});
