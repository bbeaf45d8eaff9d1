// Sends edits one at a time, in order, until each is answered. Reads share the line, so none can overtake a write.
import { csrfToken, toast } from "../dom.js";

const RETRY_MS = 1000;

/** crypto.randomUUID needs HTTPS, which a server on a local network may lack. */
function newId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Outbox {
  edits = [];
  trouble = null;
  #url;
  #onAnswer;
  #wantsState = false;
  #sending = null;
  #refusals = 0;

  /** `onAnswer` gets the sheet's state, if the answer had one. */
  constructor(url, onAnswer) {
    this.#url = url;
    this.#onAnswer = onAnswer;
    window.addEventListener("beforeunload", (event) => this.edits.length && event.preventDefault());
  }

  /** Resolves, once every edit is answered, to whether all were accepted. */
  async send(edit) {
    const refusals = this.#refusals;
    this.edits.push({ ...edit, id: newId() });
    await this.#start();
    return this.#refusals === refusals;
  }

  refresh() {
    this.#wantsState = true;
    this.#start();
  }

  #start() {
    this.#sending ??= this.#drain();
    return this.#sending;
  }

  async #drain() {
    while (this.edits.length || this.#wantsState) {
      const [edit] = this.edits;
      this.#wantsState = false;
      const answer = await this.#request(edit);
      if (answer && edit) this.edits.shift();
      if (answer?.problem) {
        this.#refusals++;
        toast(`Not saved. ${answer.problem}`);
      }
      this.#wantsState ||= !answer?.state;
      this.#onAnswer(answer?.state && answer);
      if (!answer) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#sending = null;
  }

  async #request(edit) {
    const headers = { "HX-Request": "true", "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
    const write = edit && { method: "POST", body: JSON.stringify(edit) };
    try {
      const response = await fetch(this.#url, { headers, signal: AbortSignal.timeout(40_000), ...write });
      if (response.ok || response.status === 422) {
        this.trouble = null;
        return await response.json();
      }
      this.trouble = response.status === 401 ? "Sign in again in another tab" : `Error ${response.status}`;
    } catch {
      this.trouble = "Offline";
    }
    return null;
  }
}
