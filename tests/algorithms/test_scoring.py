import pytest

from extraction.document import Document, Span
from extraction.scoring.spans import Score, Tally, overall
from tests.marked import marked


def test_only_exact_spans_count():
    gold = marked("[Velora|ORG] is in [Port Alden|LOC] or [Orsk|LOC]")
    tally = Tally.for_gold([gold])

    tally.add(gold, [Span(0, 6, "ORG"), Span(13, 17, "LOC"), Span(27, 31, "LOC"), Span(7, 9, "NEW")])

    assert tally.by_label() == {"LOC": Score(1, 2, 2), "NEW": Score(0, 1, 0), "ORG": Score(1, 1, 1)}
    total = overall(tally.by_label().values())
    assert (total.precision, total.recall, total.f1) == pytest.approx((1 / 2, 2 / 3, 4 / 7))


def test_a_sheet_judges_only_what_it_is_complete_for():
    gold = [marked("[Velora|ORG] in Orsk", complete_labels=frozenset({"ORG"})), marked("[Orsk|LOC]", state="open")]
    tally = Tally.for_gold(gold)

    tally.add(gold[0], [Span(0, 6, "ORG"), Span(10, 14, "LOC")])
    tally.add(gold[1], [])

    assert (tally.documents, tally.by_label()) == (1, {"ORG": Score(1, 1, 1)})


def test_f_beta_and_fallout_of_a_worked_example():
    gold = Document("Velora left Tarnby for 北京 in May", spans=(Span(0, 6, "ORG"), Span(12, 18, "ORG")), state="done")
    tally = Tally.for_gold([gold])
    tally.add(gold, [Span(0, 6, "ORG"), Span(7, 11, "ORG"), Span(19, 22, "ORG"), Span(29, 32, "ORG")])
    score = tally.by_label()["ORG"]  # a precision of a quarter, and a recall of a half

    assert [score.f_beta(own) for own in (0, 1, 2)] == pytest.approx([1 / 4, 1 / 3, 5 / 12])
    assert score.fallout(tally.words) == 3 / 6
