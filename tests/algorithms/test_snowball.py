import numpy as np
import pytest

from annotate.demo import SEEDS
from extraction.document import Relation
from extraction.relations import scorers, snowball
from extraction.relations.facts import METHODS, Knowledge, identity_of
from extraction.relations.judgements import Judgements
from extraction.relations.patterns import Patterns
from extraction.relations.ranking import apply, rank
from extraction.relations.snowball import Settings, bootstrap, chosen_settings
from tests.algorithms.pools import KNOWN, NEWS, ORG, PLACE, found, head_offices, pool_of
from tests.marked import marked

LINK = (Relation("in", {"org": (0,), "place": (1,)}),)


@pytest.mark.parametrize("method", METHODS)
def test_five_seeds_find_the_demos_head_offices(demo, method):
    seeds = set(map(identity_of, SEEDS))
    true = head_offices(demo) - seeds

    ranked = [fact for fact in found(demo, Knowledge(seeds), method) if fact not in seeds]

    assert len(ranked) > 1.8 * len(true)
    assert len(true.intersection(ranked[: len(true)])) > 0.85 * len(true)


def test_a_fact_in_a_seeds_words_is_found():
    facts = found(NEWS, Knowledge(KNOWN))

    assert facts["quillon", "alden"] > 0.7
    assert facts["dravik", "istrel"] < 0.1


def test_a_promoted_fact_teaches_the_next_round():
    more = ["From [Alden|LOC] hails [Quillon|ORG] too.", "From [Zelm|LOC] hails [Halden|ORG] too."]

    pool = pool_of(NEWS + more)

    first, *_, last = bootstrap(pool, Judgements.of(pool, Knowledge(KNOWN)), Settings())

    halden = pool.facts["halden", "zelm"]
    assert first.probabilities[halden] < 0.1 < 0.3 < last.probabilities[halden]
    ranking = rank(pool, Knowledge(KNOWN), "snowball")
    [finding] = ranking.findings(np.array([halden]))
    assert (finding.wording, finding.grounds) == ("<hails", [("Velora", "Tarnby"), ("Norvik", "Orsk")])


def test_the_arithmetic_is_the_papers():
    """Two sentences match a pattern exactly. It has two right facts, one wrong and one unknown."""
    again = "Today [Quillon|ORG], based in [Alden|LOC], grew."
    pool = pool_of([*NEWS[:3], "[Halden|ORG], based in [Zelm|LOC], grew.", again])

    first = next(bootstrap(pool, Judgements.of(pool, Knowledge(KNOWN, {("halden", "zelm")})), Settings()))

    confidence, match = 2 / (2 + 1 + scorers.UNKNOWN + scorers.DOUBT), first.matches.similarity.toarray()[4, 0] ** 1.5
    assert first.patterns.confidence == pytest.approx([confidence])
    assert first.probabilities[2] == pytest.approx(1 - (1 - confidence) * (1 - confidence * match), abs=1e-4)


def test_stems_are_chosen_where_hidden_seeds_need_them():
    verbs = ["relocates", "relocated", "relocating", "relocate", "relocation", "relocations"]
    news = [f"[F{number}|ORG] {verb} [T{number}|LOC]" for number, verb in enumerate(verbs)]
    news += [f"[G{number}|ORG] word{number} [U{number}|LOC]" for number in range(60)]
    pool = pool_of(news)

    assert chosen_settings(pool, Judgements.of(pool, Knowledge(pool.identities[:6]))).spelling == 1


def test_it_stops_when_new_facts_drift_from_the_seeds(monkeypatch):
    monkeypatch.setattr(snowball, "PROMOTED", 0.2)
    steps = ["based in", "hails from", "sells to", "flew over"]
    news = NEWS[:2] + [f"[F{n}|ORG], {words} [T{n}|LOC], grew." for n in range(3) for words in steps[n : n + 2]]
    pool = pool_of(news)

    rounds = list(bootstrap(pool, Judgements.of(pool, Knowledge(KNOWN)), Settings()))
    monkeypatch.setattr(snowball, "DRIFTED", 0)

    assert len(rounds) < len(list(bootstrap(pool, Judgements.of(pool, Knowledge(KNOWN)), Settings())))


@pytest.mark.parametrize("method", ["snowball", "ranker"])
def test_a_rival_relation_and_a_value_range_rule_facts_out(method):
    dated = [
        f"[F{year}|ORG], founded on [{value}|LOC], grew."
        for year, value in enumerate(["1990", "3 May 1985", "12", "2001"])
    ]
    roles, known = (ORG, PLACE._replace(bounds=(1800, 2030))), Knowledge({("f0", "1990")}, of_rivals={("f3", "2001")})

    facts = found(dated + NEWS[3:] * 3, known, method, roles=roles)

    assert facts["f2", "12"] == 0 < facts["f3", "2001"] < 0.5 * facts["f1", "3 may 1985"]


@pytest.mark.parametrize("method", ["snowball", "ranker"])
def test_a_pattern_can_be_approved_or_banned(method):
    approved = found(NEWS, Knowledge(KNOWN, approved=[">ships steel to"]), method)
    banned = found(NEWS, Knowledge(KNOWN, banned=[">, based in"], approved=[">ships steel to"]), method)

    assert min(approved["dravik", "istrel"], banned["dravik", "istrel"]) > 0.9
    assert banned["quillon", "alden"] == 0 < approved["quillon", "alden"]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("No [rash|LOC] occurred with [aspirin|ORG].", "negated"),
        ("[Aspirin|ORG] didn't cause a [rash|LOC].", "negated"),
        ("[Aspirin|ORG] may cause a [rash|LOC].", "hedged"),
        ("In May [aspirin|ORG] caused not only a [rash|LOC].", ""),
        ("[No Frills|ORG] opened in [Orsk|LOC].", ""),
    ],
)
def test_negated_and_hedged_evidence_is_flagged(text, doubt):
    assert pool_of([text]).pair(0).doubt == doubt


@pytest.mark.parametrize("method", ["snowball", "ranker"])
def test_and_it_counts_for_less(method):
    news = [*NEWS, *(f"{cue} they say that so [F{cue}|ORG], based in [T{cue}|LOC], grew." for cue in ("And", "No"))]
    facts = found([own.replace(" they say that", "") for own in news], Knowledge(KNOWN), method)

    assert facts["fno", "tno"] < 0.6 * facts["fand", "tand"]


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


@pytest.mark.parametrize("method", METHODS)
def test_no_seed_found_means_no_pattern(method):
    ranking = rank(pool_of(NEWS), Knowledge({("nobody", "nowhere")}), method)

    assert (ranking.last, ranking.probabilities.sum(), pool_of(["No spans."])) == (None, 0, None)


def test_stored_patterns_score_a_sentence_alone_as_they_did_in_its_corpus():
    stored = Patterns.from_bytes(rank(pool_of(NEWS), Knowledge(KNOWN)).last.patterns.to_bytes())

    alone, other = (
        apply(stored, pool_of([text], rarities=[stored.rarities] * 2), Knowledge()).probabilities[0]
        for text in (NEWS[2], "[A|ORG] once saw [B|LOC].")
    )

    assert alone == pytest.approx(found(NEWS, Knowledge(KNOWN))["quillon", "alden"], abs=1e-5)
    assert alone > 0.5 > other
