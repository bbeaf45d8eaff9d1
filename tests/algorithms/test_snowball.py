from dataclasses import replace

import pytest

from annotate.demo import SEEDS
from extraction.document import Document, Relation, Span
from extraction.relations.candidates import REACH, Candidates
from extraction.relations.facts import Role, identity_of
from extraction.relations.patterns import Patterns
from extraction.relations.seed_spans import SeedSpans
from extraction.relations.snowball import Knowledge, apply, bootstrap
from tests.marked import marked, quoted

ORG, PLACE = Role("org", frozenset({"ORG"})), Role("place", frozenset({"LOC"}))
NEWS = [
    "[Velora|ORG], based in [Tarnby|LOC], grew.",
    "[Norvik|ORG], based in [Orsk|LOC], grew.",
    "[Quillon|ORG], based in [Alden|LOC], grew.",
    "[Dravik|ORG] ships steel to [Istrel|LOC] now.",
]
LINK = (Relation("in", {"org": (0,), "place": (1,)}),)
KNOWN = {("velora", "tarnby"), ("norvik", "orsk")}


def candidates_of(documents, roles=(ORG, PLACE), **options):
    candidates = Candidates(roles, **options)
    documents = [marked(each) if isinstance(each, str) else each for each in documents]
    candidates.add([replace(document, id=str(number)) for number, document in enumerate(documents)])
    return candidates


def found(documents, known, **options):
    *_, last = bootstrap(candidates_of(documents, **options), known)
    return {fact.identity: fact.probability for fact in last.ranked()}


def test_five_seeds_find_the_demos_head_offices(demo):
    seeds = set(map(identity_of, SEEDS))
    true = {
        identity_of(document.text[slice(*document.spans[i][:2])] for (i,) in relation.args.values())
        for document in demo
        for relation in document.relations
        if relation.label == "based_in"
    } - seeds

    ranked = [fact for fact in found(demo, Knowledge(seeds)) if fact not in seeds]

    assert len(ranked) > 1.8 * len(true)
    assert len(true.intersection(ranked[: len(true)])) > 0.9 * len(true)


def test_a_fact_in_a_seeds_words_is_found():
    facts = found(NEWS, Knowledge(KNOWN))

    assert facts["quillon", "alden"] > 0.7
    assert facts["dravik", "istrel"] < 0.1


def test_a_promoted_fact_teaches_the_next_round():
    more = ["From [Alden|LOC] hails [Quillon|ORG] too.", "From [Zelm|LOC] hails [Halden|ORG] too."]

    first, *_, last = bootstrap(candidates_of(NEWS + more), Knowledge(KNOWN))

    halden = first.candidates.facts["halden", "zelm"]
    assert first.probabilities[halden] < 0.1 < 0.4 < last.probabilities[halden]


def test_rejections_lower_the_pattern_that_made_them():
    news = [*NEWS, "[Velora|ORG] ships steel to [Tarnby|LOC] now.", "[Halden|ORG] ships steel to [Zelm|LOC] now."]

    before, after = found(news, Knowledge(KNOWN)), found(news, Knowledge(KNOWN, {("dravik", "istrel")}))

    assert after["halden", "zelm"] < 0.7 * before["halden", "zelm"]
    assert after["quillon", "alden"] == pytest.approx(before["quillon", "alden"], abs=0.02)


def test_a_key_role_counts_a_second_value_as_wrong():
    news = [*NEWS, "[Velora|ORG], based in [Zelm|LOC], grew."]

    free, keyed = found(news, Knowledge(KNOWN)), found(news, Knowledge(KNOWN), roles=(ORG._replace(is_key=True), PLACE))

    assert keyed["velora", "zelm"] < 0.3 < 0.7 < free["velora", "zelm"]


def test_a_sentence_can_be_confirmed_or_denied():
    occurrence = "3", (0, 6, "ORG"), (22, 28, "LOC")
    news = [*NEWS, "[Halden|ORG] ships steel to [Zelm|LOC] now."]

    linked = [*news[:3], marked(news[3], relations=LINK), news[4]]

    assert found(linked, Knowledge(), stated_as="in")["halden", "zelm"] > 0.5
    denied = found(news, Knowledge({("dravik", "istrel")}, not_stated=[occurrence]))
    assert denied["halden", "zelm"] == 0
    assert ("dravik", "istrel") not in denied


def test_a_relation_drawn_across_sentences_is_a_fact():
    apart = marked("[Velora|ORG] grew. It is in [Tarnby|LOC].", relations=LINK)

    assert found([apart], Knowledge()) == {}
    assert found([apart], Knowledge(), stated_as="in") == {("velora", "tarnby"): 1}


def test_a_repeated_sentence_is_no_further_evidence():
    again = found(NEWS + NEWS[2:3] * 5, Knowledge(KNOWN))
    assert again["quillon", "alden"] == pytest.approx(found(NEWS, Knowledge(KNOWN))["quillon", "alden"], abs=0.02)


def test_order_matters_unless_the_type_is_symmetric():
    news, firms = ["[A|ORG] then bought [B|ORG].", "[D|ORG] then bought [C|ORG]."], (ORG, ORG._replace(name="other"))

    ordered, symmetric = (
        found(news, Knowledge({("a", "b")}), roles=firms, is_symmetric=flag) for flag in (False, True)
    )

    assert ordered["d", "c"] > 0.5 > 0.05 > ordered["c", "d"]
    assert symmetric.keys() == {("a", "b"), ("c", "d")}
    assert symmetric["c", "d"] > 0.5


@pytest.mark.parametrize("news", [[], ["No spans."], NEWS])
def test_no_seed_found_means_no_pattern(news):
    [only] = bootstrap(candidates_of(news), Knowledge({("nobody", "nowhere")}))

    assert (only.patterns, only.probabilities.sum()) == (None, 0)


def test_stored_patterns_score_a_sentence_alone_as_they_did_in_its_corpus():
    *_, last = bootstrap(candidates_of(NEWS), Knowledge(KNOWN))
    stored = Patterns.from_bytes(last.patterns.to_bytes())

    [alone] = apply(stored, candidates_of(NEWS[2:3]), Knowledge(KNOWN))

    assert alone.probability == pytest.approx(found(NEWS, Knowledge(KNOWN))[alone.identity], abs=1e-5)
    assert (
        alone.probability
        > 0.5
        > apply(stored, candidates_of(["[A|ORG] never saw [B|LOC]."]), Knowledge())[0].probability
    )


def test_pairs_stay_within_a_sentence_which_never_cuts_a_span():
    candidates = candidates_of(["[Velora|ORG] grew. It rained in [Orsk|LOC]. Then [Wow! Foods|ORG] left [Zelm|LOC]."])

    assert list(candidates.facts) == [("wow! foods", "zelm")]


def test_a_long_list_gives_a_bounded_number_of_pairs():
    listing = ", ".join(f"[Firm{number}|ORG] [Town{number}|LOC]" for number in range(300))
    assert 300 < len(candidates_of([listing]).pairs) <= 300 * REACH


def test_identity_ignores_case_width_and_spacing():
    assert identity_of(["ＶELORA\n  Straße", "x"]) == identity_of(["velora strasse", "X"])


def test_a_seeds_names_replace_guesses_but_not_peoples_marks():
    seed_spans, text = SeedSpans((ORG, PLACE), [("velora", "Port Alden")]), "Velora of Port\nAlden, not Veloras"
    guessed = Document(text, suggestions=(Span(10, 14, "PER", 0.6),))

    assert quoted(text, seed_spans.added_to(guessed).suggestions) == [("Velora", "ORG"), ("Port\nAlden", "LOC")]
    judged = Document(text, spans=(Span(10, 14, "PER"),), rejected=(Span(0, 6, "ORG"),))
    assert seed_spans.added_to(judged).suggestions == ()
    assert seed_spans.added_to(Document("Velora alone")).suggestions == ()
