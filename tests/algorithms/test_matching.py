import random
from itertools import combinations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from extraction.errors import InputError
from extraction.linking.matching.items import Item, Verdicts
from extraction.linking.matching.matcher import Matcher, canonical
from extraction.linking.matching.rows import one_to_one
from extraction.linking.people import people_in

NOTHING = Verdicts()


def linked(names, kind="", verdicts=NOTHING):
    return Matcher.of([Item(own) if isinstance(own, str) else own for own in names], kind).linked(verdicts)


def joined(linking):
    groups = linking.groups
    return {(a, b) for a, b in combinations(range(len(groups)), 2) if groups[a] == groups[b]}


def asked(linking):
    return [(min(a, b), max(a, b)) for a, b, _ in linking.questions]


def word(chooser):
    return "".join(chooser.choice("bdfgklmnprstv") + chooser.choice("aeiou") for _ in range(3))


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("ORG", ["3M", "3M Corp.", "3M Corp", "3M Corporation"]),
        ("", ["A. Blum", "Blum, A.,", "Avrim Blum"]),
        ("PER", ["Voss, Ada", "Ada Voss", "Ada K. Voss", "A Voss"]),
        ("", ["Learning decision lists", "Learning Decision Lists.", "Learning decison lists"]),
        ("", ["J. Marine Biol.", "Journal of Marine Biology,"]),
        ("", ["IEEE Trans. Softw. Engin", "IEEE Transactions on Software Engineering"]),
        ("", ["J. ACM", "In J. ACM", "Journal of the ACM"]),
        ("", ["In Proc. of the Third Workshop on Tides", "Proceedings of the 3rd Workshop on Tides"]),
        ("", ["Poole, David", "David Poole", "Poole, D."]),
        ("", ["Voss A. K.", "A. K. Voss"]),
        ("ORG", ["Velora, Inc.", "Velora Incorporated", "Velora"]),
        ("PER", ["Иван Петров", "И. Петров", "ИВАН ПЕТРОВ"]),
        ("ORG", ["東京大学", "東京 大学"]),
        ("PER", ["Zoë Müller", "Zoe M&#252;ller"]),
    ],
)
def test_plain_variants_are_joined(kind, names):
    assert len(set(linked(names, kind).groups)) == 1


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("ORG", ["Bank of America", "Bank of Canada"]),
        ("ORG", ["National Bank of Ireland", "National Bank of Iceland"]),
        ("ORG", ["Velora Steel Works", "VSW"]),
        ("ORG", ["Velora Ltd", "Velora Inc"]),
        ("", ["Christian Voss", "Christina Voss"]),
        ("", ["Robert A. Voss", "Roberta A. Voss"]),
        ("LOC", ["South Australia", "South Australian"]),
        ("", ["type 1 diabetes", "type 2 diabetes"]),
        ("", ["Proc. ICML 1994", "Proc. IJCAI 1994"]),
        ("", ["Eighth Workshop on Tides", "Ninth Workshop on Tides"]),
        ("", ["version 1.5", "version 15"]),
        ("", ["T cell", "tumour cell"]),
        ("", ["C", "C++"]),
        ("", ["long " * 100 + "one", "long " * 100 + "two"]),
        ("PER", ["Mr Voss", "Mrs Voss"]),
        ("PER", ["Tom Voss", "Tom Voss Jr."]),
        ("PER", ["王小明", "王明小"]),
        ("LOC", ["King Street", "Queen Street"]),
    ],
)
def test_a_telling_difference_is_asked_about(kind, names):
    linking = linked(names, kind)

    assert (joined(linking), asked(linking)) == (set(), [(0, 1)])


def test_a_short_name_that_fits_several_waits_for_a_verdict():
    names = ["John Smith", "Jane Smith", "J. Smith", "Smith"]

    assert joined(linked(names, "PER")) == set()
    assert set(asked(linked(names, "PER"))[:2]) == {(0, 2), (1, 2)}
    assert joined(linked(names, "PER", Verdicts(different=[(1, 2)]))) == {(0, 2)}
    assert joined(linked(names, "PER", Verdicts(same=[(1, 2)]))) == {(1, 2)}


def test_a_short_name_finds_its_equal_among_many_that_contain_it():
    chooser = random.Random(0)
    names = ["Velora", "Velora Corp", *(Item(f"Velora {word(chooser)}", count=9) for _ in range(200))]

    assert (0, 1) in joined(linked(names, "ORG"))


def test_hints_are_evidence_that_does_not_bind():
    names = ["John Smith", "Jane Smith", "Smith", "Red Fox"]
    unlike = linked(names, "PER", Verdicts(hinted=[(3, 0)]))

    assert joined(linked(names, "PER", Verdicts(hinted=[(0, 2)]))) == {(0, 2)}
    assert joined(linked(names, "PER", Verdicts(hinted=[(0, 2), (1, 2)]))) == set()
    assert joined(linked(names, "PER", Verdicts(different=[(0, 2)], hinted=[(0, 2)]))) == set()
    assert not joined(unlike)
    assert (0, 3) in asked(unlike)


def test_context_decides_between_rows_of_one_name():
    rows = [Item("Grand Hotel", fields={"town": town}, table="hotels") for town in ("Tarnby", "Oslo")]

    assert joined(linked([*rows, "grand hotel"])) == set()
    assert joined(linked([*rows, Item("grand hotel", context=["Oslo"])])) == {(1, 2)}


@pytest.mark.parametrize("names", [("Velora Steel", "Velora Steel Finance"), ("Bank of Ireland", "Bank of Iceland")])
def test_context_alone_joins_no_doubtful_pair(names):
    assert not joined(linked([Item(name, context=["said", "profits", "rose"]) for name in names], "ORG"))


def test_a_loose_suffix_is_no_bridge_between_sister_firms():
    assert not joined(linked(["Velora Corporation", "Velora AG", "Velora Inc"], "ORG"))


def test_only_a_person_or_solitude_makes_a_place_certain():
    names = ["Ada Voss", "Ada Voss.", "A. Voss", "Okafor", "Big Blue", "IBM"]
    said = Verdicts(same=[(4, 5)])
    with_row = linked([*names, Item("IBM", table="firms")], verdicts=said)

    assert list(linked(names, verdicts=said).chances.round(2) == 1) == [False] * 3 + [True] * 3
    assert (4, 6) in joined(with_row)
    assert with_row.chances[4:].max() < 1


def test_typos_do_not_chain_without_end():
    names = [f"a study of the great k{'a' * (12 - n)}{'o' * n} in winter light" for n in range(13)]

    assert np.bincount(linked(names).groups).max() <= 3


def test_verdicts_teach_about_other_pairs():
    chooser = random.Random(1)
    firms = [word(chooser) for _ in range(12)]
    names = [name for firm in firms for name in (firm, f"{firm} {word(chooser)}")]
    pairs = [(n, n + 1) for n in range(0, 24, 2)]

    assert joined(linked(names, "ORG")) == set()
    assert joined(linked(names, "ORG", Verdicts(same=pairs[:8]))) == set(pairs)


def test_no_number_of_merges_joins_names_that_clash():
    chooser = random.Random(2)
    names = [f"{stem} mark {n}" for stem in [word(chooser) for _ in range(30)] for n in (1, 2)]
    merged = [(n, n + 1) for n in range(2, 60, 2)]

    assert joined(linked(names, verdicts=Verdicts(same=merged))) == set(merged)


def test_frequent_names_are_asked_about_first():
    names = ["Ada Voss", "Voss", Item("Ben Okafor", 50), Item("Okafor", 50)]

    assert asked(linked(names, "PER")) == [(2, 3), (0, 1)]


def test_the_later_verdict_wins():
    said = [(0, 1, True), (1, 2, True), (0, 2, False), (3, 4, False), (3, 4, True)]

    assert Verdicts.of(said) == Verdicts(same=[(1, 2), (3, 4)], different=[(0, 2)])


def test_verdicts_and_tables_bind_whatever_the_names_say():
    names = ["Ada Voss", "A. Voss", "Voss, A.", "Voss", "Ada Voss.", "Ann Voss", "Dr Voss", "Velora"]
    items = [*map(Item, names), *(Item("Ada Voss", table=table) for table in "aabb")]
    matcher, chooser = Matcher.of(items, "PER"), random.Random(0)
    for _ in range(100):
        truth = [chooser.randrange(4) for _ in names] + chooser.sample(range(4), 2) + chooser.sample(range(4), 2)
        said = [(a, b, truth[a] == truth[b]) for a, b in chooser.sample(list(combinations(range(12), 2)), 9)]

        linking = matcher.linked(Verdicts.of(said))

        assert all(((a, b) in joined(linking)) == is_one for a, b, is_one in said)
        assert not joined(linking) & {(8, 9), (10, 11)}
        assert not set(asked(linking)) & {(8, 9), (10, 11), *((a, b) for a, b, _ in said)}
        assert len({frozenset(linking.groups[list(pair)]) for pair in asked(linking)}) == len(linking.questions)
        assert all(linking.chances[a] == 1 for a, b, is_one in said if is_one and items[b].table)


def test_tables_are_matched_without_knowing_their_columns():
    chooser, places = random.Random(0), {"NY": "New York", "TX": "Texas", "WA": "Washington"}
    shops = [(f"{word(chooser)} {word(chooser)}", word(chooser), chooser.choice([*places])) for _ in range(60)]
    shops += [(*shops[0][:2], next(own for own in places if own != shops[0][2]))]  # only the place tells it apart
    ours = [Item(name, fields={"a": name, "b": owner, "c": place}, table="ours") for name, owner, place in shops]
    theirs = [Item(name, fields={"a": places[at], "b": name[:-1], "c": by}, table="theirs") for name, by, at in shops]

    assert joined(linked(ours + theirs)) == {(n, n + 61) for n in range(61)}


def test_rows_that_differ_by_a_number_are_not_matched():
    ours, theirs = ["type 1 diabetes", "asthma", "3M"], ["type 2 diabetes", "Asthma", "3M Corp."]
    items = [Item(name, table=table) for table, names in (("a", ours), ("b", theirs)) for name in names]

    assert joined(linked(items)) == {(1, 4), (2, 5)}


def test_one_to_one_agrees_with_listing_every_matching():
    pairs, odds = np.array([(0, 0), (0, 1), (1, 1), (2, 1), (2, 2), (3, 3)]), np.array([9, 4, 0.5, 30, 2, 1])
    chosen = np.array(list(product([False, True], repeat=len(pairs))))
    weights = np.array([odds[own].prod() * all(len({*side}) == len(side) for side in pairs[own].T) for own in chosen])

    assert_allclose(one_to_one(pairs, odds), weights @ chosen / weights.sum())


@pytest.mark.parametrize(
    "items", [[], [Item("")], [Item("?"), Item("🙂")], [Item("", table="a"), Item("-", fields={"x": ""}, table="b")]]
)
def test_nothing_to_go_by_joins_nothing(items):
    linking = linked(items)

    assert (len(linking.groups), joined(linking), linking.questions) == (len(items), set(), [])


def test_a_verdict_on_a_missing_item_is_refused():
    with pytest.raises(InputError, match="not among"):
        linked(["Ada Voss"], verdicts=Verdicts(same=[(0, 1)]))


def test_the_name_to_show_is_a_rows_or_a_full_and_frequent_one():
    spellings = [Item("Voss", 30), Item("A. Voss", 9), Item("Ada Voss", 4), Item("Adda Voss", 1)]

    assert canonical(spellings) == 2
    assert canonical([*spellings, Item("Voss, A.", table="people")]) == 4


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Blum, A., Furst, M. L., & Kearns, M.", ["Blum, A.", "Furst, M. L.", "Kearns, M."]),
        ("A. Blum, M. Furst and M. Kearns.", ["A. Blum", "M. Furst", "M. Kearns"]),
        ("Voss, Ada and van der Berg, Tom K. and others", ["Voss, Ada", "van der Berg, Tom K."]),
        ("Ada Voss, Ed Okafor, Jr., et al.", ["Ada Voss", "Ed Okafor, Jr."]),
        ("In Voss, A. and T. Berg (Eds.),", ["Voss, A.", "T. Berg"]),
        ("Voss AK, Berg T; Li, J.-P.", ["Voss AK", "Berg T", "Li, J.-P."]),
        ("Ada Voss, Tom Berg", ["Ada Voss", "Tom Berg"]),
        ("Voss, Berg, and Okafor", ["Voss", "Berg", "Okafor"]),
        ("Jaynes ET, Berg T.", ["Jaynes ET", "Berg T."]),
        ("Voss, Ada and Berg, Tom", ["Voss, Ada", "Berg, Tom"]),
        ("Voss, Ada,", ["Voss, Ada"]),
        ("Anderson", ["Anderson"]),
        ("王小明、李华", ["王小明", "李华"]),
        ("Петров, И. и Иванов, А.", ["Петров, И.", "Иванов, А."]),
        (" , & ", []),
    ],
)
def test_each_person_in_a_list_is_found(text, people):
    assert [text[start:end] for start, end in people_in(text)] == people
