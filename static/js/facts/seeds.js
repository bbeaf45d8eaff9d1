const form = document.getElementById("new-seed");

form?.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement === form && ctx.response.status === 200) {
    form.reset();
    form.elements.first.focus();
  }
});
