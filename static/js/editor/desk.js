// Which document is open. The next one is fetched ahead of time, so that moving on waits for nothing.
import { byId, toast } from "../dom.js";
import { ask, outbox } from "../outbox.js";
import { Editor } from "./editor.js";
import { LiveSheet } from "./live-sheet.js";
import { Overlay } from "./overlay.js";
import { Text } from "./text.js";

// Well within the time for which the server keeps a drawn document from others.
const AHEAD_KEEPS_MS = 10 * 60_000;

export class Desk {
  url = byId("editor").dataset.url;
  #ahead = null; // { document, sheet, at }
  #justLeft = null; // { document, sheet }
  #visited = [];
  #isMoving = false;

  constructor(schema, onChange) {
    Object.assign(this, { schema, onChange });
    window.addEventListener("popstate", () => {
      const id = Number(location.pathname.split("/").at(-2));
      if (id !== this.document.id) this.#load(id, { isNew: false }).catch(() => location.reload());
    });
    outbox.addEventListener("answered", ({ detail }) => {
      for (const { sheet } of [this.editor, this.#justLeft].filter(Boolean)) sheet.answered(detail.edit, detail.answer);
      this.editor.update();
    });
    outbox.addEventListener("troubled", () => this.onChange());
  }

  open(document, sheet = this.#sheetOf(document)) {
    if (this.editor) this.editor.sheet.onChange = () => {};
    this.document = document;
    this.#justLeft = null;
    this.editor = new Editor(this.schema, sheet, new Text(byId("text"), document.text, document.styles), this.onChange);
    this.overlay = new Overlay(this.editor);
    scrollTo(0, 0);
    this.editor.update();
    this.#ahead = null;
    setTimeout(() => this.#fetchAhead().catch(() => {}), 50); // after the paint; if it fails, `next` tries again
  }

  refresh({ ahead }) {
    this.editor.sheet.refresh();
    if (ahead) this.#ahead?.sheet.refresh();
  }

  next() {
    if (this.#ahead && Date.now() - this.#ahead.at < AHEAD_KEEPS_MS) return this.#goAhead();
    this.#move(async () => {
      await this.#fetchAhead();
      if (this.#ahead) this.#goAhead();
      else location.assign(`${this.url}${this.document.id}/next/`);
    });
  }

  /** To the one that the person came from, or else the one before in the file. */
  previous() {
    const id = this.#visited.at(-1) ?? this.document.previous;
    if (id) this.#move(() => this.#load(id, { isNew: true }).then(() => this.#visited.pop()));
  }

  /** Straight after finishing or skipping a document, undo means that. */
  undo() {
    const left = this.#justLeft;
    if (!left || this.editor.hasEdited) return this.editor.stepBack("undo");
    this.#visited.pop();
    this.#show(left.document, left.sheet);
    this.editor.stepBack("undo");
  }

  #show(document, sheet) {
    history.pushState(null, "", `${this.url}${document.id}/`);
    this.open(document, sheet);
    sheet.refresh();
  }

  #goAhead() {
    const { document, sheet } = this.#ahead;
    const wasFinished = this.editor.sheet.view.state === "done" && this.editor.sheet.confirmed.state !== "done";
    if (wasFinished && !this.editor.sheet.confirmed.isPrivate) document.progress.done++;
    this.#visited.push(this.document.id);
    const { hasEdited, sheet: left } = this.editor;
    const justLeft = hasEdited && left.view.state !== "open" && { document: this.document, sheet: left };
    this.#show(document, sheet);
    this.#justLeft = justLeft;
  }

  async #fetchAhead() {
    const current = this.document;
    await outbox.flush(); // or a document that was finished just now could come round again
    const { document } = await (await ask(`${this.url}${current.id}/next/`, { method: "POST" })).json();
    if (this.document === current)
      this.#ahead = document && { document, sheet: this.#sheetOf(document), at: Date.now() };
  }

  async #load(id, { isNew }) {
    const { document } = await (await ask(`${this.url}${id}/sheet/?whole`)).json();
    if (isNew) history.pushState(null, "", `${this.url}${id}/`);
    else if (location.pathname !== `${this.url}${id}/`) return; // the person has gone further meanwhile
    this.open(document);
    this.editor.sheet.refresh();
  }

  async #move(going) {
    if (this.#isMoving) return;
    this.#isMoving = true;
    if (outbox.trouble) toast("Your edits are kept. The next document comes once the server is back.");
    await going().catch(() => toast("The server is not answering."));
    this.#isMoving = false;
  }

  #sheetOf({ id, sheet }) {
    return new LiveSheet(`${this.url}${id}/sheet/`, sheet);
  }
}
