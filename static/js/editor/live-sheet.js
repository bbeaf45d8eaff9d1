// One document's sheet, kept in step with the server.
import { ask, outbox } from "../outbox.js";
import { isForeseen, isSuggestion, keyOf, linkKey, stacksOf, viewOf } from "./sheet.js";

// No one can have seen a change that came this shortly before their key press.
const REACTION_MS = 400;
const SURE = 0.95;

export class LiveSheet {
  pinned = () => [];
  onChange = () => {};
  #saved = []; // edits that the server has answered, until a state that has them arrives
  #fallback;
  #isReading = false;
  #isStale = false;
  #surprises = {}; // when the server last changed the suggested spans, and the relations

  constructor(url, state) {
    this.url = url;
    this.confirmed = state;
    this.update();
  }

  get suggestions() {
    return this.view.marks.filter(isSuggestion);
  }

  /** The relations that rules and wrappers suggest, which are accepted together with their spans. */
  get records() {
    return this.view.relations.filter(({ isRecord }) => isRecord);
  }

  /** Another tool's or a wrapper's probabilities have not been checked. */
  get sure() {
    return this.suggestions.filter(
      ({ probability, reason }) => probability >= SURE && !["imported", "wrapper"].includes(reason),
    );
  }

  send(edit) {
    outbox.send(this.url, { ...edit, isPrivate: this.confirmed.isPrivate });
  }

  update() {
    this.view = viewOf(this.confirmed, this.#edits(), this.pinned().filter(isSuggestion));
  }

  answered(edit, { revision }) {
    if (edit.url === this.url && revision > this.confirmed.revision) this.#saved.push({ ...edit, revision });
    // An event will ask for the new state anyway. That is soon enough, unless the page could not foresee the result.
    clearTimeout(this.#fallback);
    this.#fallback = setTimeout(() => this.refresh(), revision && isForeseen(edit) ? 1000 : 0);
  }

  canShow(undoOrRedo) {
    const isAway = outbox.trouble || !navigator.onLine;
    return !isAway || stacksOf(this.#edits())[undoOrRedo].length > 0;
  }

  hasJustChanged(part) {
    return performance.now() - this.#surprises[part] < REACTION_MS;
  }

  /** One read at a time, so that an older answer never follows a newer one. */
  async refresh() {
    this.#isStale = true;
    if (this.#isReading) return;
    this.#isReading = true;
    while (this.#isStale) {
      await new Promise((resolve) => setTimeout(resolve)); // events come in bunches
      clearTimeout(this.#fallback);
      this.#isStale = false;
      const state = await ask(this.url).then(
        (response) => response.ok && response.json(),
        () => null,
      );
      if (state) this.#receive(state);
      else setTimeout(() => this.refresh(), 3000);
    }
    this.#isReading = false;
  }

  #edits() {
    return [...this.#saved, ...outbox.waiting.filter(({ url }) => url === this.url)];
  }

  #receive(state) {
    const before = this.#suggested();
    this.#saved = this.#saved.filter(({ revision }) => revision > state.revision);
    this.confirmed = state;
    this.update();
    for (const [part, now] of Object.entries(this.#suggested())) {
      if (now !== before[part]) this.#surprises[part] = performance.now();
    }
    this.onChange();
  }

  #suggested() {
    return {
      marks: keyOf(this.suggestions.map(({ place }) => place)),
      relations: keyOf(this.view.relations.map(linkKey)),
    };
  }
}
