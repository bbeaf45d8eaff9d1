from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document import Document, Relation, Span
from extraction.merging import Comparison
from extraction.scoring.agreement import Agreement, alpha
from tests.marked import marked, quoted

TEXT = "ab cd  efg h"
spans = st.builds(
    lambda start, length, label: Span(start, min(start + length, 12), label),
    st.integers(0, 11),
    st.integers(1, 5),
    st.sampled_from("XY"),
)
sheets = st.lists(spans, max_size=4, unique_by=lambda span: span.place).map(
    lambda own: Document(TEXT, spans=tuple(own), state="done")
)


def test_alpha_of_krippendorffs_own_example():
    """Four coders and twelve units, with gaps, from "Computing Krippendorff's Alpha-Reliability" (2011)."""
    coders = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]

    assert alpha(([value for value in unit if value != "."], 1) for unit in zip(*coders, strict=True)) == pytest.approx(
        0.743, abs=5e-4
    )


@given(st.lists(sheets, min_size=2, max_size=3))
def test_alpha_on_spans_agrees_with_comparing_every_two_values(team):
    agreement = Agreement()
    agreement.add({str(number): sheet for number, sheet in enumerate(team)})
    units = [
        [any(span.label == "X" and span.start <= at < span.end for span in sheet.spans) for sheet in team]
        for at, character in enumerate(TEXT)
        if character != " "
    ]
    within = [one != other for unit in units for one, other in permutations(unit, 2)]
    between = [one != other for one, other in permutations([value for unit in units for value in unit], 2)]

    expected = 1 - (sum(within) / len(within)) / (sum(between) / len(between)) if any(between) else None
    assert agreement.alpha("X") == pytest.approx(expected)


def test_a_label_that_one_sheet_predates_is_no_disagreement():
    agreement = Agreement()

    agreement.add({"a": marked("[ab|X] cd ef", complete_labels=frozenset("X")), "b": marked("[ab|X] [cd|Y] ef")})

    assert (agreement.span_f1(), agreement.alpha(), agreement.span_f1("Y"), agreement.alpha("Y")) == (1, 1, None, None)


@pytest.mark.parametrize(("symmetric", "f1"), [((), 0), (("met",), 1)])
def test_order_matters_unless_the_relation_is_symmetric(symmetric, f1):
    one, other = (marked("[ab|X] [cd|X]", relations=(Relation("met", {"a": (i,), "b": (1 - i,)}),)) for i in (0, 1))
    agreement = Agreement(symmetric)

    agreement.add({"a": one, "b": other})

    assert agreement.relation_f1() == f1


@given(st.lists(sheets, min_size=2, max_size=3))
def test_siding_with_one_person_throughout_gives_their_sheet(team):
    comparison = Comparison.of({str(number): sheet for number, sheet in enumerate(team)})

    for person, sheet in comparison.sheets.items():
        options = (
            next(i for i, option in enumerate(each.options) if person in option.people) for each in comparison.disputes
        )
        assert list(comparison.merged(dict(enumerate(options))).spans) == sorted(
            sheet.spans, key=lambda span: span.place
        )


def test_overlapping_versions_are_one_dispute_and_attributes_count():
    ada, bob = marked("[Port Alden|LOC] and [Orsk|LOC]"), marked("[Port|LOC] [Alden|PER] and [Orsk|LOC]")
    bob = replace(bob, spans=(*bob.spans[:2], bob.spans[2]._replace(attributes={"cold": True})))

    first, second = Comparison.of({"ada": ada, "bob": bob}).disputes

    assert [(people, quoted(ada.text, items)) for people, items in first.options] == [
        (("ada",), [("Port Alden", "LOC")]),
        (("bob",), [("Port", "LOC"), ("Alden", "PER")]),
        ((), []),
    ]
    assert second[:2] == (15, 19)
