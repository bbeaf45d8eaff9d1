// The list of entities is live, except while some are ticked for merging.
import { byId } from "../dom.js";
import "./keyed.js";

byId("entities").addEventListener("htmx:before:swap", (event) => {
  if (document.querySelector("#entities :checked")) event.preventDefault();
});
