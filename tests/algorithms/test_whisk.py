import pytest

from annotate.jobs.steps import outcome_of
from extraction.document import Document
from extraction.rules import suggesting, whisk
from extraction.rules.language import Malformed, parse
from extraction.rules.matching import Texts
from tests.adverts import adverts
from tests.algorithms.test_pattern_language import LABELS, found
from tests.marked import marked

NAMES = {"ROOMS": "ROOMS", "RENT": "RENT"}


def learned(documents, type="", label=""):
    return outcome_of(whisk.Learner(documents, [()] * len(documents), "en").rules(type, label))


def test_a_rule_pairs_the_fields_of_each_record_in_unseen_adverts():
    [pattern], asked = learned([*adverts(12)], "flat"), [*adverts(10, 1)]
    rule = suggesting.Rule(parse(pattern, NAMES), None, "", 1, "flat")

    suggested = suggesting.suggestions([rule], [Document(own.text) for own in asked], "en")

    assert [{frozenset(own.fillers) for own in relations} for _, relations in suggested] == [
        suggesting.records_in(own, "flat") for own in asked
    ]
    assert list(suggesting.tallies([rule], asked, Texts(asked, "en"))) == [(15, 0)]


def test_a_term_is_added_only_while_it_lowers_the_error():
    assert learned([*adverts(12)], label="RENT") == ["$ {RENT: <NUMBER>}"]


def test_nothing_is_learned_from_one_example_or_from_noise():
    assert learned([*adverts(1)], "flat") == []
    assert learned([marked("a [7|RENT] b"), marked("a 7 b")] * 5, label="RENT") == []


@pytest.mark.parametrize(
    ("pattern", "text", "values"),
    [
        (
            "<^> {ORG: <WORD> *3} - {ORG: $ <NUMBER>}",
            "Old Mill Quay - $5\nx Orsk, a b c - $6",
            [("Old Mill Quay", "$5")],
        ),
        ("by {ORG: <WORD> *} <$>", "Made by Ada Quill\nSold by Bo Lind", [("Ada Quill",), ("Bo Lind",)]),
        ("{seat=ORG: <ORG> (inc)?} <WORD>", "[Velora|ORG] Inc grew", [("Velora Inc", "grew")]),
        ('"{" <WORD>', "a {b}", [("b",)]),
    ],
)
def test_fields_and_edges(pattern, text, values):
    assert found(pattern, text) == values


@pytest.mark.parametrize(
    ("pattern", "problem"),
    [
        ("{ORG: a", "never closed"),
        ("{ORG: *} a", "require a word"),
        ("{NP: a}", "starts with a label"),
        ("{a}", "starts with a label"),
        ("({ORG: a})", "cannot be in brackets"),
        ("a {ORG: b *}", "both sides"),
        ("<^> * a", "both sides"),
        ("a }", "closes nothing"),
        ("<^>", "must be required"),
    ],
)
def test_a_malformed_field_is_pointed_at(pattern, problem):
    with pytest.raises(Malformed, match=problem):
        parse(pattern, LABELS)
