from collections import Counter
from itertools import product
from math import prod

import numpy as np
import pytest

from extraction.errors import InputError
from extraction.questions import worlds
from extraction.questions.conditions import condition
from extraction.questions.worlds import Row, Source, answers, stretches


@pytest.mark.parametrize("seed", range(4))
def test_answers_agree_with_listing_every_world(seed):
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet(np.ones(3), 5)  # five texts, of three readings each
    authors, venues = rng.choice(list("abc"), (5, 3)), rng.choice(list("xy"), (5, 3))
    expected, firsts, anys = Counter(), Counter(), Counter()
    for readings in product(range(3), repeat=5):
        chance = prod(chances[text, own] for text, own in enumerate(readings))
        counts = Counter(authors[text, own] for text, own in enumerate(readings) if venues[text, own] == "x")
        best = [name for name, count in counts.items() if count == max(counts.values())]
        for name, count in counts.items():
            expected[name] += chance * count
            anys[name] += chance
            firsts[name] += chance * (name in best) / len(best)

    def source(column, table, wanted):
        chosen = (
            (text, own, sum(1 << at for at in range(3) if table[text, at] == own))
            for text in range(5)
            for own in wanted
        )
        rows = [Row((str(text), own), text, *it) for text, own, bits in chosen for it in stretches(chances[text], bits)]
        return Source(("text", column), rows)

    found = answers([source("author", authors, "abc"), source("venue", venues, "x")], "author", "text")

    assert {own.value: own.expected for own in found} == pytest.approx(expected, abs=0.01)
    assert {own.value: own.probability for own in found} == pytest.approx(anys, abs=0.04)
    assert {own.value: own.chance_of_first for own in found} == pytest.approx(firsts, abs=0.05)


def test_alternatives_never_hold_together_and_other_choices_do():
    def both(second_choice):
        first, second = Source(("text", "a"), [Row(("1", "x"), 7, 0, 0.5)]), [Row(("1", "y"), second_choice, 0.5, 1)]
        return [own.probability for own in answers([first, Source(("text", "b"), second)], "a", "b")]

    assert both(7) == []
    assert np.mean([both(own) for own in range(8, 60)]) == pytest.approx(0.25, abs=0.02)


def test_many_independent_rows_have_a_binomial_interval():
    [found] = answers(
        [Source(("all", "row"), [Row(("", str(own)), own, 0, 0.5) for own in range(2_500)])], "all", "row"
    )

    assert found.expected == 1_250
    assert (found.least, found.most) == (pytest.approx(1_209, abs=8), pytest.approx(1_291, abs=8))


def test_a_join_that_explodes_is_refused(monkeypatch):
    monkeypatch.setattr(worlds, "MOST_ROWS", 99)
    with pytest.raises(InputError, match="Narrow it"):
        answers([Source((name,), [Row((str(own),)) for own in range(10)]) for name in "ab"], "a", "b")


@pytest.mark.parametrize(
    ("test", "typed", "language", "kept"),
    [
        ("at least", "1995", "en", ["2001-03-04", "1995", "2500 EUR"]),
        ("at most", "March 2001", "en", ["2001-03-04", "1995"]),
        ("at most", "1.234,5", "de", ["250"]),
        ("at least", "2.000", "de", ["2500 EUR"]),
        ("contains", "ORS", "en", ["Orsk"]),
    ],
)
def test_conditions_compare_numbers_and_dates(test, typed, language, kept):
    assert [*filter(condition(test, typed, language), ["2001-03-04", "1995", "250", "2500 EUR", "Orsk"])] == kept
