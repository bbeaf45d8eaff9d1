import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document import Document, Span
from extraction.errors import InputError
from extraction.rules.language import Malformed, parse
from extraction.rules.matching import Texts
from extraction.rules.suggesting import hits_of
from tests.marked import marked

LABELS = {"ORG": "ORG", "Big town": "LOC"}


def found(pattern, *texts):
    documents = [marked(own) if isinstance(own, str) else own for own in texts]
    return [
        tuple(documents[hit.document].text[start:end] for start, end in hit.slots or [(hit.start, hit.end)])
        for hit in hits_of(parse(pattern, LABELS), Texts(documents, "en"))
    ]


@pytest.mark.parametrize(
    ("pattern", "text", "values"),
    [
        (
            "<org> (bought|took over) <ORG>",
            "[A|ORG] TOOK\nover [B C|ORG] bought [D|ORG].",
            [("A", "B C"), ("B C", "D")],
        ),
        ("cities such as <NP>", "Cities such as the old Orsk grew.", [("old Orsk",)]),
        ("<ORG> * in <big town>", "[A|ORG] is in [B|LOC]. We live in [C|LOC].", [("A", "B")]),
        ("<ORG> *2 in <ORG|Big town>", "[A|ORG] is not yet in [B|LOC]", []),
        (
            "hired (about)? <NUMBER> <WORD>",
            "It hired about 1,200 welders, hired 3 , hired 4 cooks",
            [("1,200", "welders"), ("4", "cooks")],
        ),
        ('"c++ (old)" u.s.', "The U.S. likes C++ (old).", [("U.S.",), ("C++ (old)",)]),
        ("harbour absent", "The harbour.", []),
        ("北京", "我在北京市", [("北京",)]),
        ("(the)? bay", "😀 the bay", [("the bay",)]),
    ],
)
def test_what_a_query_finds(pattern, text, values):
    assert found(pattern, "Nothing here", text, "in") == values


def test_no_hit_runs_from_one_document_into_the_next_and_doubtful_spans_fill_no_slot():
    assert found("a * b", "x a", "b x") == found('"a b"', "x a", "b x") == []
    guessed = Document("Orsk Tarnby", suggestions=(Span(0, 4, "ORG", 0.9), Span(5, 11, "ORG", 0.1)))
    assert found("<ORG>", guessed) == [("Orsk",)]


word = st.sampled_from("abc")
part = st.one_of(
    word.map(lambda own: (own, own)),
    st.tuples(word, word, word).map(lambda own: ("({} {}|{})".format(*own), "({}{}|{})".format(*own))),
    word.map(lambda own: (f"({own})?", f"{own}?")),
    st.integers(1, 3).map(lambda most: (f"*{most}", f".{{0,{most}}}?")),
)


@given(
    word, st.lists(part, max_size=4), word, st.lists(st.text("abc", min_size=1, max_size=12), min_size=1, max_size=3)
)
def test_it_matches_as_a_regular_expression_does(first, parts, last, texts):
    pattern = parse(f"({first}) {' '.join(own for own, _ in parts)} {last}", {})
    expression, expected = re.compile(first + "".join(own for _, own in parts) + last), {}
    for number, text in enumerate(texts):
        for match in filter(None, (expression.match(text, start) for start in range(len(text)))):
            expected.setdefault((number, 2 * match.end() - 1), 2 * match.start())

    hits = hits_of(pattern, Texts([Document(" ".join(own)) for own in texts], "en"))

    assert {(hit.document, hit.end): hit.start for hit in hits} == expected


def test_a_pattern_that_would_make_a_regular_expression_backtrack_ends():
    assert found("a " + "(a|a a)? (a|a a)? (a)? *50 " * 8 + "b", "a " * 20_000) == []


@pytest.mark.parametrize(
    ("pattern", "mistake", "cause"),
    [
        ("<ORG> (bought|sold", "(", "never closed"),
        ("a <ORG b", "<ORG b", "never closed"),
        ('a "b c', '"b c', "never closed"),
        ("a b)", ")", "closes nothing"),
        ("bought|sold", "|", "in brackets"),
        ("(a|)", ")", "empty"),
        ("<FIRM> rose", "<FIRM>", "ORG, Big town, NP"),
        ("(<ORG>|it) rose", "<ORG>", "<ORG|PER>"),
        ("acqui* it", "*", "several endings"),
        ("a *", "*", "both sides"),
        ("a *99 b", "*99", "1 to 50"),
        ("(a)?", "(a)?", "required"),
    ],
)
def test_a_malformed_pattern_points_at_its_mistake(pattern, mistake, cause):
    with pytest.raises(Malformed, match=re.escape(cause)) as raised:
        parse(pattern, LABELS)

    assert pattern[raised.value.start : raised.value.end] == mistake


@given(st.lists(st.sampled_from([*'a <>()|*?"3²٣\u0301', "<NP>", "<ORG>", "ß"]), max_size=12).map("".join))
def test_any_text_is_a_query_or_an_input_error(text):
    try:
        values = found(text, "a [a|ORG] 3? ß.")
    except InputError:
        return
    assert all(value for own in values for value in own)
