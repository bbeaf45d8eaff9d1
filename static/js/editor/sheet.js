// The sheet as the person sees it: what the server has confirmed, with their later edits on top.
// A place is [start, end, label id]. A mark is { place, pieces, note, attributes }, and a relation is
// { type, args: [[role id, place]] }. Either has a probability if it is a suggestion.

export const keyOf = (place) => place.join();
export const linkKey = ({ type, args }) => `${type}:${args.map(keyOf).sort().join(":")}`;
export const same = (one, other) => one[0] === other[0] && one[1] === other[1] && one[2] === other[2];
export const overlap = (one, other) => one[0] < other[1] && other[0] < one[1];
const clash = ({ layers }, one, other) => overlap(one, other) && layers[one[2]] === layers[other[2]];
export const isSuggestion = (item) => item?.probability !== undefined;
export const piecesOf = (mark) => mark.pieces ?? [mark.place.slice(0, 2)];
export const placesOf = (relation) => relation.args.map(([, place]) => place);
export const placeOf = (pieces, label) => [pieces[0][0], pieces.at(-1)[1], label];

export const isForeseen = (edit) => edit.kind in EFFECTS;

/** The edits that stand, and those that are undone, once the undos and redos among them have acted. */
export function stacksOf(edits) {
  const stacks = { undo: [], redo: [] };
  for (const edit of edits) {
    const [from, to] = edit.kind === "undo" ? [stacks.undo, stacks.redo] : [stacks.redo, stacks.undo];
    if (isForeseen(edit)) {
      stacks.undo.push(edit);
      stacks.redo = [];
    } else if (from.length) {
      to.push(from.pop());
    }
  }
  return stacks;
}

export function viewOf(state, edits, pinned) {
  let { suggestions } = state;
  // What the person is looking at stays as it is, whatever a newer model thinks of it.
  for (const mark of pinned.filter((each) => !state.spans.some(({ place }) => clash(state, place, each.place)))) {
    suggestions = [...suggestions.filter(({ place }) => !clash(state, place, mark.place)), mark];
  }
  const view = {
    state: state.state,
    layers: state.layers,
    documentLabels: state.documentLabels,
    marks: [...state.spans, ...suggestions],
    relations: [...state.relations, ...state.suggestedRelations],
  };
  // The server's state may have the oldest of these already, so each effect is safe to repeat.
  for (const edit of stacksOf(edits).undo) EFFECTS[edit.kind]?.(view, edit);
  view.marks.sort(({ place: one }, { place: other }) => one[0] - other[0] || other[1] - one[1] || one[2] - other[2]);
  const shown = new Set(view.relations.length ? view.marks.map(({ place }) => keyOf(place)) : []);
  const start = (relation) => Math.min(...placesOf(relation).map(([offset]) => offset));
  view.relations = view.relations
    .filter((relation) => placesOf(relation).every((place) => shown.has(keyOf(place))))
    .sort((one, other) => start(one) - start(other) || linkKey(one).localeCompare(linkKey(other)));
  return view;
}

function add(view, { place }) {
  view.marks = view.marks.filter((mark) => !(isSuggestion(mark) && clash(view, mark.place, place)));
  if (!view.marks.some((mark) => same(mark.place, place))) view.marks.push({ place });
}

function drop(view, { place }) {
  view.marks = view.marks.filter((mark) => !same(mark.place, place));
}

function change(view, place, changed) {
  const old = view.marks.find((mark) => !isSuggestion(mark) && same(mark.place, place));
  if (!old) return;
  const mark = { ...old, ...changed(old) };
  view.marks = view.marks.filter(
    (other) => other !== old && !(isSuggestion(other) && clash(view, other.place, mark.place)),
  );
  if (!view.marks.some((other) => same(other.place, mark.place))) view.marks.push(mark);
  const moved = ([role, own]) => [role, same(own, place) ? mark.place : own];
  view.relations = view.relations.map((relation) => ({ ...relation, args: relation.args.map(moved) }));
}

function dropLink(view, link) {
  view.relations = view.relations.filter((relation) => linkKey(relation) !== linkKey(link));
}

const EFFECTS = {
  add,
  remove: drop,
  reject: drop,
  unlink: dropLink,
  rejectLink: dropLink,
  relabel: (view, { place, label }) => change(view, place, () => ({ place: place.with(2, label) })),
  reshape: (view, { place, pieces }) => change(view, place, () => ({ place: placeOf(pieces, place[2]), pieces })),
  describe(view, { place, note, attributes }) {
    change(view, place, (old) => {
      const kept = Object.entries({ ...old.attributes, ...attributes }).filter(([, value]) => value !== null);
      return { note: note ?? old.note, attributes: Object.fromEntries(kept) };
    });
  },
  link(view, { type, args, extending }) {
    for (const [, place] of args) add(view, { place });
    for (const replaced of [args, extending ?? []]) dropLink(view, { type, args: replaced });
    view.relations.push({ type, args });
  },
  classify(view, { label, isOn }) {
    view.documentLabels = [...view.documentLabels.filter((id) => id !== label), ...(isOn ? [label] : [])];
  },
  apply(view, { label, targets, documentId }) {
    for (const [id, start, end] of targets) if (id === documentId) add(view, { place: [start, end, label] });
  },
  finish(view, { places, links = [] }) {
    view.marks = view.marks.filter((mark) => !isSuggestion(mark));
    for (const place of places) add(view, { place });
    for (const link of links) EFFECTS.link(view, link);
    view.state = "done";
  },
  accept(view, { places }) {
    for (const place of places) add(view, { place });
  },
  // These leave the marks as they are, but take their turn in undo.
  ...Object.fromEntries(["join", "isolate", "value", "identify", "newRow"].map((kind) => [kind, () => {}])),
  skip: (view) => Object.assign(view, { state: "skipped" }),
  reopen: (view) => Object.assign(view, { state: "open" }),
};

export function describeAttribute([name, value]) {
  return value === true ? name : `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`;
}
