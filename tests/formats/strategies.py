"""Random documents, with only the parts that a format holds."""

from dataclasses import replace

from hypothesis import strategies as st

from extraction.document import Comment, Document, Element, Meanings, RejectedRelation, Relation, Span
from extraction.linking.referents import Referent

names = st.sampled_from(["ORG", "place", "Émet-teur", "x_1"])
any_text = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\ufeff"), min_size=1)
tricky_text = st.lists(st.sampled_from([*"ab .,\"'<=\t\n北🚲", "\r\n", "e\u0301", "👩\u200d🔬", "  "]), min_size=1).map(
    "".join
)
texts = (any_text | tricky_text).filter(str.strip)
details = {
    "attributes": st.sampled_from([{}, {"Negated": True, "Level": "high"}]),
    "note": st.sampled_from(["", "why?\nbecause"]),
}


@st.composite
def spans_in(draw, text, parts=(), most=4):
    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    trimmed = (
        offsets.filter(lambda pair: text[slice(*pair)] == text[slice(*pair)].strip()) if "trimmed" in parts else offsets
    )
    extras = {name: strategy for name, strategy in details.items() if name in parts}
    span = st.builds(lambda pair, label, **own: Span(*pair, label, **own), trimmed, names, **extras)
    return tuple(draw(st.lists(span, max_size=most, unique_by=lambda span: span.place)))


@st.composite
def sheets_on(draw, text, parts):
    spans, fields = draw(spans_in(text, parts)), {}
    if "pairs" in parts and len(spans) > 1:
        pairs = draw(st.lists(st.permutations(range(len(spans))).map(lambda own: own[:2]), max_size=3, unique_by=tuple))
        fields["relations"] = tuple(Relation("near", {"head": (head,), "tail": (tail,)}) for head, tail in pairs)
    if "events" in parts and len(spans) > 2:
        inner = Relation(spans[0].label, {"trigger": (0,), "Theme": (1, 2)}, draw(details["attributes"]), "sure?")
        outer = Relation(spans[1].label, {"trigger": (1,), "Cause": (0,)}, inner={"Cause": (0,)})
        fields["relations"] = (inner, outer, *fields.get("relations", ()))
    if "document labels" in parts:
        fields["document_labels"] = draw(st.frozensets(names, max_size=2))
    if "everything" in parts:
        fields["rejected"] = draw(spans_in(text, most=1))
        fields["comments"] = (Comment("Odd.", "ada"),)
        fields["rejected_relations"] = (RejectedRelation("near", ((0, 1, "ORG"), (0, 1, "place"))),)
    state = draw(st.sampled_from(["open", "done", "skipped"])) if "everything" in parts else "done" if spans else "open"
    if state == "done" and "everything" in parts:
        fields |= {name: draw(st.frozensets(names, max_size=2)) for name in ("complete_labels", "complete_relations")}
    return Document(text, spans=spans, state=state, **fields)


@st.composite
def documents(draw, *parts, texts=texts):
    found = []
    for number in range(draw(st.integers(1, 3))):
        text = draw(texts)
        document = replace(draw(sheets_on(text, parts)), id=f"d{number}")
        if "meta" in parts:
            document = replace(document, meta={"year": 2024, "tags": ["a", None]})
        if "suggestions" in parts:
            guesses = (span._replace(probability=0.25) for span in draw(spans_in(text, most=2)))
            document = replace(document, suggestions=tuple(guesses))
        if "everything" in parts:
            sheets = tuple(replace(draw(sheets_on(text, parts)), annotator=name) for name in ("ada", "bo"))
            links = ((0, 1, *Referent.of_row("firms", "007", "Velora")[:2]),)
            document = replace(document, meanings=Meanings((((0, 1),),), ((0, 1, "money", "1.5", "EUR"),), links))
            document = replace(document, sheets=sheets, page_starts=(0, 1), elements=(Element(0, 1, 0, "p.lead"),))
        found.append(document)
    return found
