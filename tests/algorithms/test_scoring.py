import pytest

from extraction.document import Span
from extraction.scoring.held_out import cross_validate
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


def test_cross_validation_cannot_score_by_memory():
    """Each document has a label of its own, and a twin. Only a model that had seen its text could get it right."""
    documents = [marked(f"See [{word}|{word.upper()}] now") for word in ["ab", "cd", "ef", "gh", "ij", "kl"]] * 2

    *_, tally = cross_validate(documents, "crf")

    assert (tally.documents, tally.gold.total(), tally.correct.total()) == (12, 12, 0)


def test_too_few_documents_give_no_score(demo):
    assert list(cross_validate(demo[:4], "crf")) == []
