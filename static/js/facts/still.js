// A live list does not change while the pointer or the focus is on one of its buttons, or a click could land on another row.
const list = document.querySelector("[data-still]");

list.addEventListener("htmx:before:swap", (event) => {
  if (list.querySelector("button:hover, button:focus")) event.preventDefault();
});
