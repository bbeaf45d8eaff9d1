const form = document.getElementById("new-seed");
const typed = () => JSON.stringify([form.elements.first.value, form.elements.second.value]);
let sent;

form?.addEventListener("submit", () => {
  sent = typed();
});
// A quick typist may have begun the next seed before the answer comes.
form?.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement === form && ctx.response.status === 200 && typed() === sent) {
    form.reset();
    form.elements.first.focus();
  }
});
