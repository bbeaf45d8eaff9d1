import json
from collections import Counter
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction import formats
from extraction.document import MAX_TEXT_LENGTH, Document, Relation, Span
from extraction.errors import InputError
from tests.marked import marked, quoted

names = st.text("AbÉ_-", min_size=1, max_size=4).map(str.strip).filter(bool)


def read(content, format):
    return formats.read_all(BytesIO(content if isinstance(content, bytes) else content.encode()), "file", format)


def written(documents, format):
    losses = Counter()
    return "".join(formats.WRITERS[format](documents, losses)), +losses


@st.composite
def documents(draw):
    text = draw(
        st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1).filter(str.strip)
    )
    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = st.builds(
        lambda pair, label, note: Span(*pair, label, note=note), offsets, names, st.sampled_from(["", "é\n"])
    )
    own = tuple(draw(st.lists(spans, max_size=4, unique_by=lambda span: span.place)))
    state = draw(st.sampled_from(["open", "done", "skipped"]))
    complete = [draw(st.frozensets(names, max_size=2)) if state == "done" else None for _ in range(2)]
    relations = (Relation("r", {"a": (0,), "b": (1, 2)}),) if len(own) > 2 else ()
    suggestions = tuple(span._replace(probability=0.25) for span in draw(st.lists(spans, max_size=2)))
    rejected = tuple(draw(st.lists(spans, max_size=1)))
    return Document(
        text, draw(st.none() | names), {"n": [1, None]}, own, relations, suggestions, rejected, state, *complete
    )


@given(st.lists(documents(), min_size=1, max_size=3))
def test_json_lines_hold_everything(originals):
    assert read(written(originals, "jsonl")[0], "jsonl") == (originals, [])


def test_a_line_with_spans_is_done_for_the_labels_of_its_file():
    org, place = {"start": 0, "end": 1, "label": "ORG"}, {"start": 0, "end": 1, "label": "LOC"}
    lines = [
        {"spans": [org]},
        {"spans": []},
        {},
        {"spans": [place], "done": False},
        {"spans": [org | {"probability": 1}]},
    ]

    found, _ = read("\n".join(json.dumps({"text": "x", **line}) for line in lines), "jsonl")

    assert [document.state for document in found] == ["done", "done", "open", "open", "open"]
    assert found[1].complete_labels == {"ORG", "LOC"}
    assert (found[4].spans, found[4].suggestions) == ((), (Span(0, 1, "ORG", 1),))


def test_offsets_may_have_a_decimal_point():
    [document], _ = read('{"text": "ab", "spans": [{"start": 0.0, "end": 1.0, "label": "A"}]}', "jsonl")

    assert json.loads(written([document], "jsonl")[0])["spans"] == [{"start": 0, "end": 1, "label": "A"}]


def test_unknown_keys_are_kept():
    [document], _ = read(
        '{"text": "ab", "year": NaN, "spans": [{"start": 0, "end": 1, "label": "A", "kb": 7}]}', "jsonl"
    )

    assert (document.meta, document.spans[0].attributes) == ({"year": None}, {"kb": 7})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "a', "not valid JSON"),
        (b'"just a string"', "must be a JSON object"),
        (b'{"id": 1}', '"text" is missing'),
        (b'{"text": 5}', '"text" must be a string'),
        (b'{"text": " "}', "empty"),
        (b'{"text": "caf\xe9"}', "not valid UTF-8"),
        (b'{"text": "a\\u0000"}', "NUL"),
        (b'{"text": "a", "meta": {"k": "\\ud800"}}', "not valid UTF-8"),
        (b'{"text": "a", "id": ["x"]}', '"id" must be'),
        (b'{"text": "a", "spans": [[0, 1, "A"]]}', "list of objects"),
        (b'{"text": "a", "spans": [{"start": 0, "end": 2, "label": "A"}]}', "does not fit"),
        (b'{"text": "a", "spans": [{"start": false, "end": 1, "label": "A"}]}', "whole number"),
        (b'{"text": "a", "spans": [{"start": 0, "end": 1}]}', "needs a name"),
        (b'{"text": "ab", "spans": [{"start": 0, "end": 1, "label": "A", "text": "b"}]}', "give 'a', not 'b'"),
        (b'{"text": "a", "spans": [{"start": 0, "end": 1, "label": "A", "probability": 7}]}', "from 0 to 1"),
        (b'{"text": "abc", "spans": [{"start": 0, "end": 3, "label": "A", "fragments": [[0, 1]]}]}', "fragments"),
        (b'{"text": "a", "spans": [], "relations": [{"label": "r", "args": {"a": 0, "b": -1}}]}', "position"),
        pytest.param(b'{"text": "a", "meta": ' + b"[" * 5000 + b"]" * 5000 + b"}", "nested", id="deep"),
    ],
)
def test_a_bad_line_is_reported_and_the_good_ones_are_kept(line, cause):
    found, [problem] = read(b'{"text": "one"}\n\n' + line + b'\n{"text": "two"}\n', "jsonl")

    assert [document.text for document in found] == ["one", "two"]
    assert problem.line == 3
    assert cause in problem.cause


@pytest.mark.parametrize("format", formats.READERS)
@pytest.mark.parametrize("content", [b"", b" \n\n", "word O\n".encode("utf-16")])
def test_a_file_with_nothing_readable_is_never_a_success(format, content):
    found, problems = read(content, format)

    assert not found
    assert problems


@pytest.mark.parametrize(
    ("format", "texts"),
    [("text", ["A\r\nb.\r\n\r\nC.\r\n"]), ("lines", ["A", "b.", "C."]), ("paragraphs", ["A\r\nb.", "C."])],
)
def test_text_is_kept_exactly_but_for_a_byte_order_mark(format, texts):
    assert [document.text for document in read("\ufeffA\r\nb.\r\n\r\nC.\r\n", format)[0]] == texts


def test_a_text_past_the_limit_is_refused():
    assert "longer than" in read("a" * (MAX_TEXT_LENGTH + 1), "text")[1][0].cause


def test_an_unknown_ending_asks_for_the_format():
    assert formats.format_of("NOTES.TXT") == "text"
    with pytest.raises(InputError, match="Choose one of"):
        formats.format_of("notes.pdf")


@pytest.mark.parametrize(
    "tags",
    [
        "I-LOC I-LOC B-LOC I-ORG O",
        "B-LOC I-LOC B-LOC B-ORG O",
        "B-LOC L-LOC U-LOC U-ORG O",
        "b-LOC e-loc s-LOC s-ORG o",
    ],
)
@pytest.mark.parametrize("row", ["{word} {tag}", "{word}\tNN\t{tag}\r", "{number}\t{word}\t{tag}\t-", "{tag}  {word}"])
def test_conll_in_any_scheme_and_layout(tags, row):
    pairs = enumerate(zip(["Port", "Alden", "Orsk", "Velora", "#"], tags.split(), strict=True), start=1)

    [document], problems = read(
        "# a comment\n" + "\n".join(row.format(number=n, word=w, tag=t) for n, (w, t) in pairs), "conll"
    )

    assert (document.text, problems) == ("Port Alden Orsk Velora #", [])
    assert quoted(document.text, document.spans) == [("Port Alden", "LOC"), ("Orsk", "LOC"), ("Velora", "ORG")]


def test_conll_documents_start_at_their_marker():
    found, _ = read("-DOCSTART- O\n\na B-X\n\nb I-X\n-DOCSTART- O\nc O\n", "conll")

    assert [(document.text, len(document.spans)) for document in found] == [("a\nb", 2), ("c", 0)]


def test_a_bad_conll_row_costs_only_its_document():
    found, problems = read("a O\nb O\n\nc O\nd\n\ne PERSON\n\nf O\n", "conll")

    assert [document.text for document in found] == ["a b", "f"]
    assert [problem.line for problem in problems] == [5, 7]


def test_conll_output_says_what_it_cannot_hold():
    spans = Span(2, 11, "ORG"), Span(2, 6, "LOC")
    nested = Document(
        "A Orsk Bank-owned\nfirm", spans=spans, relations=(Relation("r", {"a": (0,), "b": (1,)}),), state="done"
    )

    text, losses = written([nested, marked("Not yet", state="open")], "conll")

    assert text == "-DOCSTART-\tO\n\nA\tO\nOrsk\tB-ORG\nBank\tI-ORG\n-owned\tO\n\nfirm\tO\n\n"
    assert list(losses.values()) == [1, 1, 1]
