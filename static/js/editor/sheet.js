// The sheet as the person sees it: what the server has confirmed, with their unanswered edits on top.
// A place is [start, end, label id]. A mark is { place, probability }, and has a probability if it is a suggestion.

export const keyOf = (place) => place.join();
export const same = (one, other) => keyOf(one) === keyOf(other);
export const isSuggestion = (item) => item?.probability !== undefined;
const overlap = ([start, end], [otherStart, otherEnd]) => start < otherEnd && otherStart < end;
const sameLink = (one, other) => one.type === other.type && same(one.places, other.places);

export function viewOf(state, edits, pinned) {
  let suggestions = state.suggestions.map(([start, end, label, probability]) => ({
    place: [start, end, label],
    probability,
  }));
  // What the person is looking at stays as it is, whatever a newer model thinks of it.
  for (const mark of pinned.filter((each) => !state.spans.some((place) => overlap(place, each.place)))) {
    suggestions = [...suggestions.filter(({ place }) => !overlap(place, mark.place)), mark];
  }
  const view = {
    state: state.state,
    marks: [...state.spans.map((place) => ({ place })), ...suggestions],
    relations: [...state.relations, ...state.suggestedRelations],
  };
  for (const edit of edits) EFFECTS[edit.kind](view, edit);
  view.marks.sort(({ place: one }, { place: other }) => one[0] - other[0] || other[1] - one[1]);
  const shown = new Set(view.marks.map(({ place }) => keyOf(place)));
  view.relations = view.relations.filter(({ places }) => places.every((place) => shown.has(keyOf(place))));
  view.relations.sort(
    (one, other) => one.places[0][0] - other.places[0][0] || one.places[1]?.[0] - other.places[1]?.[0],
  );
  return view;
}

function add(view, { place }) {
  view.marks = view.marks.filter((mark) => !(isSuggestion(mark) ? overlap : same)(mark.place, place));
  view.marks.push({ place });
}

function drop(view, { place }) {
  view.marks = view.marks.filter((mark) => !same(mark.place, place));
}

function dropLink(view, link) {
  view.relations = view.relations.filter((relation) => !sameLink(relation, link));
}

const EFFECTS = {
  add,
  remove: drop,
  reject: drop,
  unlink: dropLink,
  rejectLink: dropLink,
  relabel(view, { place, label }) {
    const moved = (each) => (same(each, place) ? place.with(2, label) : each);
    view.marks = view.marks.map((mark) => ({ ...mark, place: moved(mark.place) }));
    view.relations = view.relations.map((relation) => ({ ...relation, places: relation.places.map(moved) }));
  },
  link(view, { type, places }) {
    for (const place of places) add(view, { place });
    dropLink(view, { type, places });
    view.relations.push({ type, places });
  },
  finish(view, { places }) {
    view.marks = [...view.marks.filter((mark) => !isSuggestion(mark)), ...places.map((place) => ({ place }))];
    view.state = "done";
  },
  skip: (view) => Object.assign(view, { state: "skipped" }),
  reopen: (view) => Object.assign(view, { state: "open" }),
};
