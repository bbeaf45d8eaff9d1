"""Linking spans to a table's rows."""

import random
from itertools import product

import numpy as np
import pytest

from extraction.linking.tables.column import Column
from extraction.linking.tables.guide import lattice_of
from extraction.linking.tables.joint import Rows
from extraction.linking.tables.records import Row
from extraction.linking.tables.search import REFERRED, Agreement, Choice, Puzzle
from tests.algorithms.tables import LIBRARY, guessed, table
from tests.marked import marked


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("Lundqvist , B .", "Björn Lundqvist"),
        ("bjorn lundquist", "Björn Lundqvist"),
        ("J . Appl . Masonry", "Journal of Applied Masonry"),
        ("JAM", "Journal of Applied Masonry"),
        ("tarnby dt", "Tarnby Downtown"),
    ],
)
def test_short_and_misspelt_forms_are_likest_their_own_value(words, value):
    column = Column(
        ["Björn Lundqvist", "Eva Lundqvist", "Journal of Applied Masonry", "Tarnby Downtown", "Tarnby Quay"]
    )
    values = column.candidates(words := words.split())

    [likeness] = column.overlap(words, values, np.array([0]), np.array([len(words)])).likeness()

    assert column.values[values[likeness.argmax()]] == value
    assert 0.4 < likeness.max() < 1


def linked(markup, tables=LIBRARY):
    document = marked(markup)
    return Rows.of(tables).matched(document.text, document.spans)


@pytest.mark.parametrize(
    ("markup", "ids"),
    [
        ("[Sorting wet gravel|Title], [1998|Year]", ["p1"]),
        ("[Sorting wet gravel|Title], [2004|Year]", ["p2"]),
        ("[Ada Quill|Author]. [Sorting wet gravel|Title]. [JAM|Venue], [1999|Year]", ["1", "v1"]),
        ("[A. Quill|Author]. [Sorting wet gravel|Title], [2004|Year]", ["2", "p2"]),
        ("[A. Quill|Author]. [Sorting wet gravel|Title]. [J. Applied Masonry|Venue]", ["1", "p1", "v1"]),
        ("[Sorting wet gravel|Title] ([2004|Year]) and [Kilns of the north|Title] ([2001|Year])", ["p2", "p3"]),
        ("[Eva Quill|Author]. [Drying wet wool|Title]", []),
    ],
)
def test_rows_are_chosen_together(markup, ids):
    matches = linked(markup)

    assert [own.id for own in matches] == ids
    assert all(own.probability > 0.7 for own in matches)


@pytest.mark.parametrize(
    ("cell", "written", "is_same"),
    [("1,200", "1200", True), ("3,5", "3.50", True), ("1.234,5", "1,234.5", True), ("120", "12", False)],
)
def test_a_number_contradicts_by_its_value_and_not_its_spelling(cell, written, is_same):
    tables = guessed(["Inn", "Price"], table("inns", "inn|price", f"1|Elm Lodge|{cell}"))

    assert len(linked(f"[Elm Lodge|Inn] for [{written}|Price]", tables)) == is_same


def test_namesakes_share_their_chances():
    [match] = linked("[Sorting wet gravel|Title]")

    assert (match.table, match.probability) == ("Papers", pytest.approx(0.5, abs=0.02))


def test_a_table_of_pairs_joins_two_others():
    papers, authors = table("papers", "title", "7|Wet gravel"), LIBRARY[1]
    tables = guessed(["Author", "Title"], papers, authors, table("wrote", "paper_id|author_id", "1|7|2"))

    assert [own.id for own in linked("[A. Quill|Author]: [Wet gravel|Title]", tables)] == ["2", "7"]


@pytest.mark.parametrize("gap", ["\n", "\n\n", " "])
def test_a_long_text_is_linked_a_record_at_a_time(gap):
    lines = [f"See [Sorting wet gravel|Title] of [{year}|Year] for more." for year in [1998, 2004, 1950] * 6]

    assert [own.id for own in linked(gap.join(lines))] == ["p1", "p2"] * 6


def random_puzzle(seed):
    dice, rows, choices = random.Random(seed), [Row(*own) for own in product(range(2), repeat=2)], []
    for stretch in range(7):
        first, label = dice.randrange(5), dice.choice("ABC")
        end, named = min(first + dice.randint(1, 2), 5), [own for own in rows if "AB"[own.table] == label]
        choices += [Choice(first, end, dice.gauss(0, 2), label, stretch, row) for row in [None, *named]]
    agreements = {
        row: [
            Agreement(label, {own.stretch: dice.gauss(0, 3) for own in choices if own.label == label}, -dice.random())
            for label in ("BC", "C")[row.table]
        ]
        for row in rows
    }
    referred = {row: frozenset(dice.sample(rows[2:], 1 - row.table)) for row in rows}
    return Puzzle([*choices, *(Choice(own, own + 1, 0.0) for own in range(5))], 5, agreements, referred)


def every_score(puzzle, chosen=()):
    if (position := chosen[-1].end if chosen else 0) < puzzle.end:
        return [
            score for own in puzzle.choices if own.first == position for score in every_score(puzzle, (*chosen, own))
        ]
    rows = {own.row for own in chosen} - {None}
    said = [
        (
            row.table,
            one.label,
            max([one.scores[own.stretch] for own in chosen if own.label == one.label] or [one.if_none]),
        )
        for row in rows
        for one in puzzle.agreements[row]
    ]
    support = sum(max([0, *(own[2] for own in said if own[:2] == key)]) for key in product(range(2), "BC"))
    referred = rows & {own for row in rows for own in puzzle.referred[row]}
    return [sum(own.score for own in chosen) + sum(min(own[2], 0) for own in said) + support + REFERRED * len(referred)]


@pytest.mark.parametrize("seed", range(20))
def test_the_search_yields_every_reading_best_first(seed):
    puzzle = random_puzzle(seed)
    expected = sorted(every_score(puzzle), reverse=True)

    assert [own.score for own in puzzle.readings(10**6)] == pytest.approx(expected)
    [hasty] = puzzle.readings(0)
    assert hasty.choices[-1].end == puzzle.end
    assert np.isclose(expected, hasty.score).any()


@pytest.mark.parametrize(("year", "title_end"), [("2001", 5), ("1950", 4)])
def test_a_row_mends_the_segmentation_unless_it_is_contradicted(year, title_end):
    words, scores = f"Kilns of the north coast {year}".split(), np.zeros((6, 5), np.float32)
    scores[range(6), [1, 2, 2, 2, 0, 3]] = 9
    scores[4, 2] = 8.6

    tags = Rows.of(LIBRARY).mended(words, lattice_of(scores, np.zeros((6, 7, 2), np.float32)), ["Title", "Year"])

    assert tags.argmax(axis=1).tolist() == [1, 2, 2, 2, 2 * (title_end == 5), 3]
    assert tags.sum(axis=1) == pytest.approx(1, abs=1e-4)
