// What the person can do to the open document, and what they are in the middle of doing.
import { toast } from "../dom.js";
import { waysToLink } from "./linking.js";
import { isSuggestion, linkKey, overlap, piecesOf, placeOf, same } from "./sheet.js";

export class Editor {
  active = null; // the mark that keys act on
  pointedAt = null; // the mark under the pointer
  cursor = null; // [start, end] of the words selected from the keyboard
  linking = null; // { from, choices }, while two spans are being linked
  growing = null; // the mark that the next selection adds a piece to
  joining = null; // [start, end] of the mention that the next selection or span is the same as
  isJustMade = false; // whether the active mark is so only because it is new
  hasEdited = false;
  needsRoom = true; // whether the lines may move apart for arcs at the next drawing
  #lastLink = null;

  /** `schema` has the project's labels and types by id, and the current label, which outlasts the document. */
  constructor(schema, sheet, text, onChange) {
    Object.assign(this, { schema, sheet, text, onChange });
    sheet.pinned = () => [this.pointedAt, this.active];
    sheet.onChange = () => this.update();
  }

  get marks() {
    return this.sheet.view.marks;
  }

  pick(mark) {
    if (this.joining && mark) this.#join(mark.place.slice(0, 2));
    else if (this.linking && mark && !same(mark.place, this.linking.from.place)) this.linkTo(this.linking.from, mark);
    else
      this.#set({ active: mark ?? null, isJustMade: false, cursor: null, linking: null, growing: null, joining: null });
  }

  letGo() {
    this.#lastLink = null;
    this.pick(null);
  }

  /** To the next of these marks in a direction. Returns whether there was one. */
  walk(marks, direction) {
    const here = this.marks.indexOf(this.active);
    const offset = this.cursor?.[0] ?? (direction > 0 ? -1 : Infinity);
    const positions = new Map(this.marks.map((mark, position) => [mark, position]));
    const isAhead = (mark) =>
      (here < 0 ? mark.place[0] + direction / 2 - offset : positions.get(mark) - here) * direction > 0;
    const found = direction > 0 ? marks.find(isAhead) : marks.findLast(isAhead);
    if (found)
      this.#set({
        active: found,
        isJustMade: false,
        cursor: null,
        linking: this.linking && { from: this.linking.from },
      });
    return Boolean(found);
  }

  moveCursor(range) {
    if (range) this.#set({ cursor: range, active: null, linking: null });
  }

  /** Makes a span of these words, or adds them to the span that is waiting for a piece. */
  mark(range, label = this.schema.current) {
    if (this.joining) return this.#join(range);
    if (this.growing) return this.reshape(this.growing, joined([...piecesOf(this.growing), range]));
    if (!label) return toast("Add a label in Settings first.");
    const place = [...range, label];
    const found = this.marks.find((mark) => same(mark.place, place));
    Object.assign(this, { active: { place }, isJustMade: true, cursor: null, linking: null });
    if (found && !isSuggestion(found)) this.update();
    else this.#send({ kind: "add", place, accepted: Boolean(found) });
  }

  /** Marks the selected words with it, or relabels the active mark. Either way it is now the current label. */
  useLabel(id, selected = this.cursor) {
    const { active } = this;
    this.schema.current = id;
    if (selected) {
      this.mark(selected, id);
    } else if (isSuggestion(active)) {
      this.#accept(id);
    } else if (active && active.place[2] !== id && !this.#isTaken(active.place.with(2, id))) {
      this.active = { place: active.place.with(2, id) };
      this.#send({ kind: "relabel", place: active.place, label: id });
    } else {
      this.update();
    }
  }

  confirm() {
    if (this.linking || (this.joining && this.active)) this.pick(this.active);
    else if (this.cursor) this.mark(this.cursor);
    else if (isSuggestion(this.active)) this.#accept(this.active.place[2]);
    else this.walk(this.sheet.suggestions, 1);
  }

  discard() {
    if (this.active) this.#settle({ kind: isSuggestion(this.active) ? "reject" : "remove", place: this.active.place });
  }

  /** A suggestion that is resized becomes a span. */
  reshape(mark, pieces) {
    const place = placeOf(pieces, mark.place[2]);
    if (!same(place, mark.place) && this.#isTaken(place)) return this.update();
    Object.assign(this, { active: { place }, cursor: null, growing: null });
    if (keyOfPieces(pieces) === keyOfPieces(piecesOf(mark))) this.update();
    else this.#send(isSuggestion(mark) ? { kind: "add", place } : { kind: "reshape", place: mark.place, pieces });
  }

  describe(mark, details) {
    this.#send({ kind: "describe", place: mark.place, ...details });
  }

  startPiece() {
    if (!this.active || isSuggestion(this.active)) toast("Pick one of your spans first.");
    else this.#set({ growing: this.active });
  }

  startJoining(from = this.cursor ?? this.active?.place.slice(0, 2)) {
    if (!this.schema.isLinking) toast("Group the mentions first, under Facts → Entities.");
    else if (!from) toast("Pick a span first.");
    else this.#set({ joining: from, linking: null, growing: null });
  }

  startLink() {
    if (!this.schema.types.size) toast("Define a relation type on the Facts tab first.");
    else if (!this.active) toast("Pick a span first.");
    else this.#set({ linking: { from: this.active } });
  }

  /** Asks only where more than one thing could be meant. The relation just made is the first to be added to. */
  linkTo(from, to) {
    const ways = waysToLink(from.place, to.place, this.schema.types, this.sheet.view.relations);
    const onward = ways.filter(
      ({ type, extending }) => extending && linkKey({ type, args: extending }) === this.#lastLink,
    );
    const choices = onward.length ? onward : ways;
    if (choices.length === 1) return this.link(choices[0]);
    const names = [from, to].map(({ place }) => this.schema.labels.get(place[2])?.name);
    if (!choices.length) toast(`No relation type joins ${names.join(" and ")}.`);
    this.#set({ active: to, linking: choices.length ? { from, choices } : null });
  }

  link({ type, args, extending }) {
    this.#lastLink = linkKey({ type, args });
    Object.assign(this, { active: null, linking: null, needsRoom: true });
    this.#send({ kind: "link", type, args, extending });
  }

  judgeRelation(relation, isRight) {
    if (this.#isTooSoon("relations")) return;
    const kind = isRight ? "link" : isSuggestion(relation) ? "rejectLink" : "unlink";
    this.#send({ kind, type: relation.type, args: relation.args, accepted: true });
  }

  acceptSure() {
    if (!this.sheet.sure.length) toast("No suggestion here is 95% sure.");
    else if (!this.#isTooSoon("marks")) this.act("accept", { places: this.sheet.sure.map(({ place }) => place) });
  }

  /** Returns whether it went ahead. */
  finish({ acceptAll }) {
    if (acceptAll && this.#isTooSoon("marks")) return false;
    const places = acceptAll ? this.sheet.suggestions.map(({ place }) => place) : [];
    const links = acceptAll ? this.sheet.records.map(({ type, args }) => ({ type, args })) : [];
    this.act("finish", { places, links, labels: [...this.schema.labels.keys()] });
    return true;
  }

  /** Without the server, only what is still waiting to be sent can be shown undone. */
  stepBack(kind) {
    if (this.sheet.canShow(kind)) this.act(kind);
    else toast(`That cannot be ${kind === "undo" ? "undone" : "redone"} until the server is back.`);
  }

  /** An edit of the sheet as a whole. */
  act(kind, details) {
    Object.assign(this, { active: null, cursor: null, linking: null, growing: null, joining: null });
    this.#send({ kind, ...details });
  }

  update() {
    this.sheet.update();
    this.active &&= this.marks.find(({ place }) => same(place, this.active.place)) ?? null;
    this.onChange();
  }

  #join(mention) {
    this.act("join", { pieces: [this.joining, mention] });
  }

  #isTaken(place) {
    const isTaken = this.marks.some((mark) => !isSuggestion(mark) && same(mark.place, place));
    if (isTaken) toast("Another span has those words and that label already.");
    return isTaken;
  }

  #accept(label) {
    const { place } = this.active;
    const isRight = place[2] === label;
    this.#settle({ kind: "add", place: place.with(2, label), accepted: isRight, insteadOf: !isRight && place[2] });
  }

  /** Deals with the active mark and, if it was a suggestion, moves on to the next. */
  #settle(edit) {
    const { layers } = this.sheet.view;
    const isLater = ({ place }) =>
      layers[place[2]] === layers[edit.place[2]]
        ? place[0] > edit.place[0] && !overlap(place, edit.place)
        : place[0] >= edit.place[0] && !same(place, this.active.place);
    this.active = (isSuggestion(this.active) && this.sheet.suggestions.find(isLater)) || null;
    this.linking = null;
    this.#send(edit);
  }

  #isTooSoon(part) {
    const isTooSoon = this.sheet.hasJustChanged(part);
    if (isTooSoon) toast("The suggestions changed just now. Have a look, then try again.");
    return isTooSoon;
  }

  #send(edit) {
    Object.assign(this, { pointedAt: null, hasEdited: true });
    this.sheet.send(edit);
    this.update();
  }

  #set(values) {
    Object.assign(this, values).update();
  }
}

const keyOfPieces = (pieces) => pieces.join(";");

/** In order, with those that touch made one. */
function joined(pieces) {
  const result = [];
  for (const [start, end] of pieces.toSorted((one, other) => one[0] - other[0])) {
    if (result.length && start <= result.at(-1)[1]) result.at(-1)[1] = Math.max(result.at(-1)[1], end);
    else result.push([start, end]);
  }
  return result;
}
