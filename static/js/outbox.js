// Sends the editor's edits one at a time, in order, until each is answered. They wait in the browser's storage, so
// any later page sends what this one could not. Each has an id, so it does no harm if two tabs send it.
import { csrfToken, toast } from "./dom.js";

const RETRY_MS = 1000;
const user = Number(document.body.dataset.user);
const PREFIX = `ieweb:edit:${user}:`;

/** crypto.randomUUID needs HTTPS, which a server on a local network may lack. */
function newId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function ask(url, options = {}) {
  const headers = { "HX-Request": "true", "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  return fetch(url, { headers, signal: AbortSignal.timeout(60_000), ...options });
}

/** Fires `answered` with the edit and the answer, and `troubled` when a try fails. */
class Outbox extends EventTarget {
  trouble = null;
  #sending = null;
  #lastTime = 0;

  waiting = Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => JSON.parse(localStorage[key]))
    .sort((one, other) => one.time - other.time);

  send(url, details) {
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1, (this.waiting.at(-1)?.time ?? 0) + 1);
    const edit = { ...details, url, user, id: newId(), time: this.#lastTime };
    this.waiting.push(edit);
    this.flush();
    localStorage[PREFIX + edit.id] = JSON.stringify(edit);
  }

  /** Resolves once nothing is waiting. */
  flush() {
    if (this.waiting.length) this.#sending ??= this.#drain();
    return this.#sending;
  }

  async #drain() {
    while (this.waiting.length) {
      const [edit] = this.waiting;
      const answer = await this.#try(edit);
      if (answer) {
        // An undo that was meant for a refused edit would take back the good one before it.
        const isUndone = answer.problem && this.waiting[1]?.kind === "undo" && this.waiting[1].url === edit.url;
        for (const { id } of this.waiting.splice(0, isUndone ? 2 : 1)) localStorage.removeItem(PREFIX + id);
        if (answer.problem || answer.message) toast(answer.message || `Not saved. ${answer.problem}`);
        this.dispatchEvent(new CustomEvent("answered", { detail: { edit, answer } }));
      } else {
        this.dispatchEvent(new Event("troubled"));
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    this.#sending = null;
  }

  async #try(edit) {
    try {
      const response = await ask(`${edit.url}edits/`, { method: "POST", body: JSON.stringify(edit) });
      // Our own refusals are JSON. Anything else, such as a proxy's error or an old CSRF token, may pass.
      if (response.headers.get("Content-Type") === "application/json") {
        this.trouble = null;
        return await response.json();
      }
      this.trouble = response.status === 401 ? "Signed out" : `Error ${response.status}`;
    } catch {
      this.trouble = "Offline";
    }
    return null;
  }
}

export const outbox = new Outbox();

window.addEventListener("beforeunload", (event) => outbox.trouble && outbox.waiting.length && event.preventDefault());
