// Walking the differences with the digit keys. Choices outlive a reload, for as long as the sheets are the same.
const form = document.getElementById("choices");
const disputes = [...form.querySelectorAll(".dispute")];
const memory = `ieweb:choices:${form.elements.seen.value}`;

function goOn() {
  const open = disputes.find((dispute) => !dispute.querySelector(":checked"));
  (open?.querySelector("input") ?? form.querySelector("button")).focus({ preventScroll: true });
  (open ?? form.lastElementChild).scrollIntoView({ block: "nearest" });
}

form.addEventListener("change", () => {
  sessionStorage[memory] = JSON.stringify(disputes.map((dispute) => dispute.querySelector(":checked")?.value));
});

document.addEventListener("keydown", (event) => {
  const isModified = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && isModified) {
    event.preventDefault();
    form.requestSubmit();
  }
  const option = !isModified && document.activeElement.closest(".dispute")?.querySelectorAll("input")[event.key - 1];
  if (option) {
    option.click();
    goOn();
  }
});

for (const [number, value] of JSON.parse(sessionStorage[memory] ?? "[]").entries()) {
  if (value) form.elements[`dispute-${number}`].value = value;
}
goOn();
