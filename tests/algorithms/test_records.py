import random
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from extraction.document import Document, RejectedRelation, Relation, Span
from extraction.errors import InputError
from extraction.records.filler import MOST_TO_ENCODE, Filler, Form, affordable
from extraction.records.grouping import chance_of, grouped, trimmed
from extraction.records.regression import Regression, Rows
from extraction.records.sections import sections_of
from extraction.records.spotting import runs
from extraction.relations.facts import Role
from extraction.scoring import records as scoring
from extraction.scoring.records import answer_of, values_in
from extraction.scoring.spans import overall
from tests.marked import marked

LABELS = {"in": "PERSON", "out": "PERSON", "post": "POST", "firm": "FIRM"}
FORM = Form("succession", tuple(Role(name, frozenset([label])) for name, label in LABELS.items()))
NEWS = "The weather was mild. {} said that sales were flat."


def name(rng):
    return "".join(rng.choice("bdklmnrstv") + rng.choice("aeiou") for _ in range(3)).title()


def story(rng, count):
    """A document with so many successions at one firm, and their values. Not every one says who leaves."""
    firm, records = name(rng), []
    markup = f"There is news of [{firm}|FIRM] today. "
    for post in rng.sample(["treasurer", "president", "secretary", "auditor"], count):
        records.append(record := {"firm": firm, "in": f"{name(rng)} {name(rng)}", "post": post})
        markup += f"The board named [{record['in']}|PERSON] as [{post}|POST]. "
        if rng.random() < 0.7:
            record["out"] = f"{name(rng)} {name(rng)}"
            markup += f"She succeeds [{record['out']}|PERSON], who retired. "
        markup += "Shares rose. "
    document = marked(markup + NEWS.format(f"[{name(rng)} {name(rng)}|PERSON]"))
    indices = {document.text[span.start : span.end]: index for index, span in enumerate(document.spans)}
    relations = (Relation(FORM.type, {role: (indices[words],) for role, words in own.items()}) for own in records)
    return replace(document, relations=tuple(relations)), {
        frozenset((r, w.lower()) for r, w in own.items()) for own in records
    }


def stories(seed, counts):
    rng = random.Random(seed)
    return zip(*(story(rng, count) for count in counts), strict=True)


def read(filler, document):
    [(_, records)] = filler.filled([document])
    return {values_in(record, document.text) for record in records}


def unlinked(document):
    return replace(document, relations=(), state="open")


@pytest.fixture(scope="module")
def filler():
    return Filler.trained_on(FORM, next(stories(0, [0, 1, 2, 3] * 6)))


def test_it_finds_none_one_or_several_records_in_raw_text(filler):
    documents, answers = stories(1, [0, 1, 2, 3, 2, 0])

    assert [read(filler, Document(own.text)) for own in documents] == list(answers)


def test_records_come_with_their_spans_and_probabilities(filler):
    [document], _ = stories(2, [2])

    [(spans, records)] = filler.filled([Document(document.text)])

    assert [span.place for span in spans] == [span.place for span in document.spans[:-1]]
    assert {place for record in records for _, place in record.fillers} == {span.place for span in spans}
    assert all(0.5 < own.probability <= 1 for own in (*spans, *records))


@pytest.mark.parametrize("state", ["done", "open"])
def test_four_examples_tell_two_roles_of_one_label_apart(state):
    few = Filler.trained_on(FORM, [replace(own, state=state) for own in next(stories(3, [1] * 4))])
    documents, answers = stories(4, [1] * 6)

    for prepare in (unlinked, lambda own: Document(own.text)):
        score = overall(
            scoring.of_records(
                [[frozenset([value]) for value in own] for own in gold], list(read(few, prepare(document)))
            )
            for document, gold in zip(documents, answers, strict=True)
        )
        assert score.f1 > 0.85


def test_one_example_is_enough_to_start():
    [document], [answer] = stories(5, [1])

    assert read(Filler.trained_on(FORM, [document]), Document(document.text)) == answer


def test_a_sheet_that_is_not_complete_for_the_type_does_not_deny_it():
    documents, answers = stories(6, [1] * 25)
    silent = [replace(own, relations=(), complete_relations=frozenset(["other"])) for own in documents[4:-1]]
    denying = [replace(own, complete_relations=None) for own in silent]
    new = Document(documents[-1].text)

    assert read(Filler.trained_on(FORM, [*documents[:4], *silent]), new) == answers[-1]
    [(_, records)] = Filler.trained_on(FORM, [*documents[:4], *denying]).filled([new])
    assert all(own.probability < 0.25 for own in records)  # four in twenty-four have one


def test_a_persons_edges_prevail(filler):
    document = replace(
        marked("There is news of Kora today. The board named [Dr Ada Quill|PERSON] as auditor."), state="open"
    )

    assert read(filler, document) == {frozenset({("firm", "kora"), ("in", "dr ada quill"), ("post", "auditor")})}


def test_what_was_rejected_does_not_come_back(filler):
    [document], [[answer]] = stories(7, [1])
    post = next(span for span in document.spans if span.label == "POST")
    verdict = RejectedRelation(FORM.type, tuple(span.place for span in document.spans[:-1]))

    assert read(filler, Document(document.text, rejected=(post,))) == {
        frozenset(own for own in answer if own[0] != "post")
    }
    assert read(filler, Document(document.text, rejected_relations=(verdict,))) == set()


def test_rejected_records_teach():
    rng = random.Random(8)
    form = Form("visit", (Role("guest", frozenset(["PERSON"])),))

    def visit(ending):
        return replace(marked(f"We welcomed [{name(rng)}|PERSON] {ending}."), state="open")

    drawn = [replace(visit("here"), relations=(Relation("visit", {"guest": (0,)}),)) for _ in range(6)]
    refused = [visit("in a dream") for _ in range(6)]
    refused = [replace(own, rejected_relations=(RejectedRelation("visit", (own.spans[0].place,)),)) for own in refused]

    def chance(lessons, document):
        return sum(own.probability for own in next(Filler.trained_on(form, lessons).filled([document]))[1])

    dream = visit("in a dream")
    assert chance(drawn + refused, dream) < 0.5 < min(chance(drawn, dream), chance(drawn + refused, visit("here")))


def test_a_role_takes_several_fillers_and_each_name_once():
    rng = random.Random(9)
    form = Form("talk", (Role("speaker", frozenset(["PERSON"])),))
    markup = "Talks by [{0}|PERSON] and [{1}|PERSON] begin soon. Then {0} takes questions."
    talks = [
        marked(markup.format(name(rng), name(rng)), relations=(Relation("talk", {"speaker": (0, 1)}),))
        for _ in range(8)
    ]
    text = marked(markup.format("Ada", "Brill")).text

    [(_, [record])] = Filler.trained_on(form, talks).filled([Document(text)])

    assert sorted(text[start:end] for _, (start, end, _) in record.fillers) == ["Ada", "Brill"]


def test_a_long_document_is_read_in_sections(filler):
    [first, last], answers = stories(10, [1, 1])
    document = Document("\n\n".join([first.text, *["The weather was mild. " * 20] * 70, last.text]))

    assert len(sections_of(document, FORM, "en")) > 2
    assert read(filler, document) == answers[0] | answers[1]


def test_a_value_out_of_a_roles_bounds_is_not_used():
    form = Form("sale", (Role("price", frozenset(["NUMBER"]), bounds=(0, 100)),))
    sales = [
        marked(f"It sold for [{own}|NUMBER] today.", relations=(Relation("sale", {"price": (0,)}),))
        for own in range(10, 16)
    ]
    seller = Filler.trained_on(form, sales)

    assert [read(seller, Document(f"It sold for {own} today.")) for own in (70, 700)] == [
        {frozenset([("price", "70")])},
        set(),
    ]


def test_odd_texts_have_no_records(filler):
    assert (
        list(filler.filled([Document(""), Document(" ", spans=(Span(0, 1, "FIRM"),)), Document("…")])) == [((), ())] * 3
    )


def test_bad_input_is_explained():
    with pytest.raises(InputError, match="draw at least one"):
        Filler.trained_on(FORM, [marked("[Kora|FIRM] grew.")])
    with pytest.raises(InputError, match="a name of its own"):
        Form("twins", FORM.roles[:1] * 2)


def test_runs_have_the_chances_of_a_worked_example():
    table = np.array([[0.8, 0], [0.1, 0.6], [0, 0]], np.float32)[:, None]

    assert {(first, end): round(chance, 3) for _, first, end, chance in runs(table, 0.05)} == {
        (0, 1): 0.2,
        (0, 2): 0.6,
        (1, 2): 0.1,
    }


def test_the_regression_stops_where_its_loss_is_flat():
    rng = np.random.default_rng(0)
    measures, has, yes = rng.normal(size=(60, 2)), rng.random((60, 3)) < 0.4, rng.random(60) < 0.5
    owners, cues = np.nonzero(has)
    rows, prior = Rows(measures, owners, cues.astype(np.uint64), np.ones(len(cues))), np.array([(1, 0.5), (0, 2)])

    model = Regression.fitted(prior, rows, np.column_stack([yes, ~yes]).astype(float))

    errors = expit(model.log_odds(rows)) - yes
    assert_allclose(errors @ measures + (model.weights - prior[:, 0]) / prior[:, 1] ** 2, 0, atol=0.1)
    assert_allclose(errors @ has + model.cue_weights[:-1], 0, atol=0.1)


def test_two_records_share_a_filler_that_suits_both():
    odds = np.full((5, 5), -3.0)
    for one, other, worth in [(1, 2, 4), (3, 4, 4), (0, 1, 2), (0, 2, 2), (0, 3, 1), (0, 4, 1)]:
        odds[one, other] = odds[other, one] = worth

    assert grouped(odds, [0, 1, 2, 1, 2]) == [[0, 1, 2], [0, 3, 4]]


def test_a_record_gives_up_its_weakest_fillers_until_it_is_worth_reviewing():
    chances, sure = np.array([0.12, 0.81, 0.2, 0.16]), np.full((4, 4), np.inf)

    assert trimmed([0, 1, 2, 3], chances, sure) == [1, 2, 3]
    assert chance_of([1], chances, sure) == pytest.approx(0.81)
    assert 0.81 * 0.2 < chance_of([1, 2], chances, sure) < 0.2
    assert chance_of([1, 2], chances, np.zeros((4, 4))) < chance_of([1, 2], chances, sure)


def test_a_filler_is_known_by_its_repeats_unless_it_has_two_roles():
    records = Relation(FORM.type, {"in": (0,), "firm": (1,)}), Relation(FORM.type, {"out": (2,)})
    document = marked(
        "[Ada|PERSON] joins [Kora Ltd|FIRM]. [Ada|PERSON] left. KORA  LTD and Ada thank Kora", relations=records
    )

    [section] = sections_of(document, FORM, "en")

    assert [document.text[own.span.start : own.span.end] for own in section.repeats] == ["Kora Ltd", "KORA  LTD"]


def test_a_large_collection_does_without_encoders():
    assert [affordable(("model",), own) for own in (MOST_TO_ENCODE, MOST_TO_ENCODE + 1)] == [("model",), ()]


@pytest.mark.parametrize("seed", range(20))
def test_grouping_loses_no_filler_and_joins_no_barred_pair(seed):
    rng = np.random.default_rng(seed)
    odds = np.triu(np.where(rng.random((8, 8)) < 0.2, -np.inf, rng.normal(1, 2, (8, 8))), 1)

    groups = grouped(odds + odds.T, rng.integers(4, size=8).tolist())

    assert set().union(*groups) == set(range(8))
    assert all(odds[pair] > -np.inf for own in groups for pair in combinations(own, 2))


def test_scores_of_a_worked_example():
    rebels, bridge, bank = (
        answer_of("by", ["Rebels", "the column"]),
        answer_of("at", ["bridge"]),
        answer_of("at", ["bank"]),
    )
    gold = [[rebels, bridge], [answer_of("by", ["rebels"]), bank]]
    together = [{("by", "rebels"), ("at", "bridge"), ("at", "bank"), ("by", "bank")}]

    assert scoring.of_fillers(gold, together) == (3, 4, 3)
    assert scoring.of_records(gold, together) == (2, 4, 4)
    assert scoring.of_grouping(gold, together) == (2, 3, 2)
    assert scoring.of_fillers(gold, [{("by", "rebels"), ("by", "the column")}]) == (1, 2, 3)
    assert scoring.of_records([], together) == (0, 4, 0)
    assert scoring.of_records(gold, []) == (0, 0, 4)


@pytest.mark.parametrize("seed", range(10))
def test_matching_agrees_with_trying_every_order(seed):
    rng = random.Random(seed)
    answers, values = [answer_of("r", rng.sample("abcdef", 2)) for _ in range(4)], [("r", own) for own in "abcd"]

    best = max(sum(value in own for value, own in zip(order, answers, strict=True)) for order in permutations(values))

    assert scoring.matched(answers, values) == best
