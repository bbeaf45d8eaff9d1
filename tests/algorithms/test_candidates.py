"""Which spans make pairs, and what helps to pick seeds among them."""

import pytest

from annotate.demo import SEEDS
from extraction.document import Document, Span
from extraction.relations.candidates import REACH
from extraction.relations.catalogue import Catalogue
from extraction.relations.facts import Knowledge, identity_of
from extraction.relations.fillers import SeedSpans
from extraction.relations.judgements import Judgements
from extraction.relations.links import Links
from extraction.relations.outlook import outlook
from extraction.text.noun_phrases import with_noun_phrases
from tests.algorithms.pools import NEWS, ORG, PLACE, head_offices, pool_of
from tests.marked import marked, quoted


def test_pairs_stay_within_a_sentence_which_never_cuts_a_span():
    pool = pool_of(["[Velora|ORG] grew. It rained in [Orsk|LOC]. Then [Wow! Foods|ORG] left [Zelm|LOC]."])

    assert pool.identities == [("wow! foods", "zelm")]


def test_a_long_list_gives_a_bounded_number_of_pairs():
    listing = ", ".join(f"[Firm{number}|ORG] [Town{number}|LOC]" for number in range(300))
    assert 300 < len(pool_of([listing])) <= 300 * REACH


def test_identity_ignores_case_width_and_spacing():
    assert identity_of(["ＶELORA\n  Straße", "x"]) == identity_of(["velora strasse", "X"])


def test_a_seeds_names_replace_guesses_but_not_peoples_marks():
    seed_spans, text = SeedSpans((ORG, PLACE), [("velora", "Port Alden")]), "Velora of Port\nAlden, not Veloras"
    guessed = Document(text, suggestions=(Span(10, 14, "PER", 0.6),))

    assert quoted(text, seed_spans.added_to(guessed).suggestions) == [("Velora", "ORG"), ("Port\nAlden", "LOC")]
    judged = Document(text, spans=(Span(10, 14, "PER"),), rejected=(Span(0, 6, "ORG"),))
    assert seed_spans.added_to(judged).suggestions == ()
    assert seed_spans.added_to(Document("Velora alone")).suggestions == ()


@pytest.mark.parametrize(
    ("seed", "reason"),
    [
        (("Velora", "Zelm"), "No document has “Zelm”"),
        (("Velora", "Orsk"), "never in the same"),
        (("Norvik", "Orsk"), "share a document"),
    ],
)
def test_a_seed_says_why_it_has_no_sentence(seed, reason):
    spans = SeedSpans((ORG, PLACE), [seed])
    for text in "Velora grew.", "Norvik grew. It rained in Orsk.":
        spans.added_to(Document(text))

    assert reason in spans.reasons()[seed]


def test_noun_phrases_include_names_and_yield_to_people():
    document = marked("The new board of [Quill and Sons|ORG] approved a large buyback in the spring.")
    document = Document(document.text, spans=document.spans, rejected=(Span(64, 70, "NP"),))

    phrases = quoted(document.text, with_noun_phrases(document, "NP").suggestions)

    assert [words for words, _ in phrases] == ["new board", "Quill and Sons", "large buyback"]


def test_the_catalogue_completes_proposes_and_respells():
    catalogue = Catalogue.from_bytes(Catalogue.of(pool_of([*NEWS, NEWS[1]])).to_bytes())

    assert catalogue.completions(0, "VIK") == ["Norvik", "Dravik"]
    assert catalogue.completions(0, "vik", "istrel") == ["Dravik", "Norvik"]
    assert catalogue.proposals("", {("velora", "tarnby")})[0] == ("Norvik", "Orsk", 2, ">, based in")
    assert [own.first for own in catalogue.proposals("Steel", ())] == ["Dravik"]
    assert (
        catalogue.near(["Velora Ltd", "Tarnbey"])
        == catalogue.near(["Tarnby", "Velora"])
        == [("Velora", "Tarnby", 1, ">, based in")]
    )
    assert catalogue.near(["Zenta", "Orsk"]) == []


def test_the_commonest_phrases_between_two_labels_come_first(demo):
    links = Links()
    for document in demo:
        links.add(document)

    based_in = next(own for own in links.commonest(5) if own.wording == ">, based in")

    assert based_in.labels == ("ORG", "LOC")
    assert set(map(identity_of, based_in.examples)) <= head_offices(demo)


def test_seeds_that_are_worded_alike_have_a_better_outlook_than_random_ones():
    alike = [f"[F{number}|ORG], based in [T{number}|LOC] w{number}" for number in range(10)]
    pool = pool_of(alike + [f"[G{number}|ORG] a{number % 40} b{number % 55} [U{number}|LOC]" for number in range(200)])

    ratings = [
        outlook(pool, Judgements.of(pool, Knowledge(seeds)))
        for seeds in (pool.identities[:10], pool.identities[10:20], SEEDS)
    ]

    assert [own.rating for own in ratings] == ["good", "poor", "poor"]
    assert [len(own.advice) for own in ratings] == [0, 1, 1]
