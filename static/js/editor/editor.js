// What the person can do to a sheet, and what they are in the middle of doing.
import { toast } from "../dom.js";
import { Outbox } from "./outbox.js";
import { isSuggestion, keyOf, same, viewOf } from "./sheet.js";

// No one can have seen a change that came this shortly before their key press.
const REACTION_MS = 400;

export class Editor {
  active = null; // the mark that keys act on
  pointedAt = null; // the mark under the pointer
  linking = null; // { from, choices }, while two spans are being linked
  #surprises = {}; // when a model last changed which spans and which relations it suggests
  #onChange;

  constructor({ sheet, labels, relationTypes }, url, onChange) {
    this.confirmed = sheet;
    this.labels = new Map(labels.map((label) => [label.id, label]));
    this.types = new Map(relationTypes.map((type) => [type.id, type]));
    this.outbox = new Outbox(url, (state) => this.#receive(state));
    this.#onChange = onChange;
    this.view = viewOf(sheet, [], []);
  }

  get suggestions() {
    return this.view.marks.filter(isSuggestion);
  }

  select(mark) {
    if (this.linking && mark && !same(mark.place, this.linking.from.place)) {
      this.#linkTo(mark);
    } else {
      Object.assign(this, { active: mark ?? null, linking: null });
    }
    this.#update();
  }

  step(direction) {
    const { marks } = this.view;
    const position = marks.findIndex((mark) => this.active && same(mark.place, this.active.place));
    this.active = marks.at(position < 0 ? Math.min(direction, 0) : (position + direction) % marks.length) ?? null;
    if (this.linking) this.linking.choices = null;
    this.#update();
  }

  /** Labels the selected text or, without any, relabels the active mark. */
  label(id, selected) {
    const { active } = this;
    if (selected) {
      this.active = null;
      this.#send({ kind: "add", place: [...selected, id] });
    } else if (!active) {
      toast("Select some text first, or click a span to relabel it.");
    } else if (isSuggestion(active)) {
      const isRight = active.place[2] === id;
      this.#settle({
        kind: "add",
        place: active.place.with(2, id),
        accepted: isRight,
        insteadOf: !isRight && active.place[2],
      });
    } else if (active.place[2] !== id) {
      this.active = { place: active.place.with(2, id) };
      this.#send({ kind: "relabel", place: active.place, label: id });
    }
  }

  accept() {
    if (this.linking) this.select(this.active);
    else if (isSuggestion(this.active)) this.label(this.active.place[2]);
    else this.select(this.#suggestionAfter(this.active));
  }

  discard() {
    if (this.active) this.#settle({ kind: isSuggestion(this.active) ? "reject" : "remove", place: this.active.place });
  }

  startLink() {
    if (!this.types.size) toast("Define a relation type on the Facts tab first.");
    else if (!this.active) toast("Click a span first.");
    else this.linking = { from: this.active, choices: null };
    this.#update();
  }

  link({ type, places }) {
    Object.assign(this, { active: null, linking: null });
    this.#send({ kind: "link", type, places });
  }

  judgeRelation(relation, isRight) {
    const { type, places, id } = relation;
    if (this.#isTooSoon("relations")) return;
    if (isRight) this.#send({ kind: "link", type, places, accepted: true });
    else if (isSuggestion(relation)) this.#send({ kind: "rejectLink", type, places });
    else this.#send({ kind: "unlink", type, places, relation: id });
  }

  /** These resolve to whether the edit was saved. */
  async finish({ acceptAll }) {
    if (acceptAll && this.#isTooSoon("marks")) return false;
    const places = acceptAll ? this.suggestions.map(({ place }) => place) : [];
    return this.setState("finish", { places, labels: [...this.labels.keys()] });
  }

  setState(kind, details) {
    Object.assign(this, { active: null, linking: null });
    return this.#send({ kind, ...details });
  }

  #linkTo(mark) {
    const ends = [this.linking.from.place, mark.place];
    const choices = [...this.types.values()].flatMap(({ id, roles }) => {
      const fits = (places) => roles.length === 2 && roles.every(({ labels }, i) => labels.includes(places[i][2]));
      // Where both orders fit, the one that the person chose is meant.
      return [ends, ends.toReversed()]
        .filter(fits)
        .slice(0, 1)
        .map((places) => ({ type: id, places }));
    });
    if (choices.length === 1) return this.link(choices[0]);
    if (!choices.length)
      toast(`No relation type joins ${ends.map((place) => this.labels.get(place[2])?.name).join(" and ")}.`);
    Object.assign(this, { active: mark, linking: choices.length ? { ...this.linking, choices } : null });
  }

  /** Deals with the active mark and, if it was a suggestion, moves on to the next. */
  #settle(edit) {
    this.active = isSuggestion(this.active) ? this.#suggestionAfter(this.active) : null;
    this.linking = null;
    this.#send(edit);
  }

  #suggestionAfter(mark) {
    return this.suggestions.find(({ place }) => !mark || place[0] > mark.place[0]) ?? null;
  }

  #isTooSoon(part) {
    const isTooSoon = performance.now() - this.#surprises[part] < REACTION_MS;
    if (isTooSoon) toast("The suggestions changed just now. Have a look, then try again.");
    return isTooSoon;
  }

  #send(edit) {
    this.pointedAt = null;
    const saved = this.outbox.send(edit);
    this.#update();
    return saved;
  }

  #receive(state) {
    const before = this.#suggested();
    if (state) this.confirmed = state;
    this.#update();
    for (const [part, now] of Object.entries(this.#suggested())) {
      if (now !== before[part]) this.#surprises[part] = performance.now();
    }
  }

  #suggested() {
    const relations = this.view.relations.map(({ type, places }) => keyOf([type, places]));
    return { marks: keyOf(this.suggestions.map(({ place }) => place)), relations: keyOf(relations) };
  }

  #update() {
    this.view = viewOf(this.confirmed, this.outbox.edits, [this.pointedAt, this.active].filter(isSuggestion));
    this.active &&= this.view.marks.find(({ place }) => same(place, this.active.place)) ?? null;
    this.#onChange();
  }
}
