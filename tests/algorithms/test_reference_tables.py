"""People's tables: reading them, linking spans to their rows and guiding a tagger; and a text's best segmentations."""

import json
import random
from dataclasses import replace
from io import BytesIO
from itertools import product

import numpy as np
import pytest
from scipy.special import softmax
from xlsxwriter import Workbook

from extraction.document import Document, Span
from extraction.errors import InputError
from extraction.formats import reference
from extraction.formats.records import Reading, Source
from extraction.linking.tables.clues import WEIGHTS, Clues
from extraction.linking.tables.column import Column
from extraction.linking.tables.guide import lattice_of
from extraction.linking.tables.joint import Rows
from extraction.linking.tables.records import Row
from extraction.linking.tables.search import REFERRED, Agreement, Choice, Puzzle
from extraction.linking.tables.table import Table, with_guesses
from extraction.linking.tables.weighing import Lesson, loss_of
from extraction.tagging import model_file
from extraction.tagging.alternatives import alternatives_of, best_paths, tempered
from extraction.tagging.chain import Chain
from extraction.tagging.examples import path_of
from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.methods import METHODS
from extraction.tagging.model import Model, Recipe
from extraction.text.tokens import Batch
from ieweb.cli import taggers
from ieweb.cli.inputs import Inputs
from ieweb.cli.parser import build_parser
from tests.marked import marked, quoted


def read(tmp_path, name, content=None):
    if content is not None:
        (tmp_path / name).write_text(content, encoding="utf-8")
    return reference.read_tables(Reading(Source(name, tmp_path / name)))


def table(name, header, *lines):
    """Each line is an id and cells, between bars."""
    rows, columns = [line.split("|") for line in lines], tuple(header.split("|"))
    blank = ("",) * len(columns)
    return Table(name, columns, tuple(own[0] for own in rows), tuple(tuple(own[1:]) for own in rows), 0, blank, blank)


def guessed(labels, *tables):
    return [with_guesses(own, labels, tables) for own in tables]


LIBRARY = guessed(
    ["Author", "Title", "Year", "Venue"],
    table(
        "Papers",
        "year|title|author_ids|venue",
        "p1|1998|Sorting wet gravel|1; 3|v1",
        "p2|2004|Sorting wet gravel|2|v2",
        "p3|2001|Kilns of the north coast|3|v2",
    ),
    table("Authors", "name", "1|Ada Quill", "2|Anton Quill", "3|Björn Lundqvist"),
    table("Venues", "name", "v1|Journal of Applied Masonry", "v2|Quarry Letters"),
)


def test_a_csv_file_keeps_its_ids_as_written(tmp_path):
    [found] = read(tmp_path, "firms.csv", "Our firms\n\nTown;ID;Name\nTarnby;007;Velora\n\n;7; Norvik \n")

    assert (found.name, found.columns, found.main) == ("firms", ("Town", "Name"), 1)
    assert (found.ids, found.rows) == (("007", "7"), (("Tarnby", "Velora"), ("", "Norvik")))


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("name,town\nA,x\nB,y", ("1", "2")),
        ("town_id,name\n5,A\n5,B", ("1", "2")),
        ("name,firm_id\nA,5\nB,6", ("5", "6")),
        ("name,code\nA,x\nB,y", ("x", "y")),
        ("name,code\nA,x\nB,x", ("1", "2")),
    ],
)
def test_the_id_column_is_told_by_name_and_uniqueness(tmp_path, content, ids):
    assert read(tmp_path, "firms.csv", content)[0].ids == ids


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,name\n7,A\n8,B\n7,C", "a.csv: lines 2 and 4 have the same id, 7"),
        ("a.csv", "id,name\n7,A\n,B", "line 3 has no id"),
        ("a.csv", "id,name\n7,A\n8,B,C\n9,D", "line 3: it has more values"),
        ("a.csv", "id,name\n", "no row"),
        ("a.csv", "name\nA\nB\nC\nD", "more than 3 rows"),
        ("a.bib", "@book{k, title={A}} @book{k, title={B}}", "repeated .* k"),
        ("a.bib", "Dear Ada", "no BibTeX entry"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(reference, "MAX_ROWS", 3)
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)


def test_each_sheet_is_a_table_and_a_bibliography_is_one(tmp_path):
    with Workbook(tmp_path / "book.xlsx") as book:
        for name, key in ("Firms", "007"), ("Towns", 8):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["id", "name"])
            sheet.write_row(1, 0, [key, "Velora"])
    source = r"@book{Quill98, author={Quill, Ada and Bj{\"o}rn Lund}, title={Wet {G}ravel}, year=1998}"

    [papers] = read(tmp_path, "papers.bib", source)

    assert [(own.name, own.ids) for own in read(tmp_path, "book.xlsx")] == [("Firms", ("007",)), ("Towns", ("8",))]
    assert (papers.ids, papers.columns[papers.main]) == (("Quill98",), "title")
    assert papers.rows == (("Ada Quill; Björn Lund", "Wet Gravel", "1998"),)


def test_columns_get_their_meanings_from_names_and_contents():
    stars = table("inns", "stars|name", "a|1|Elm", "b|2|Oak")

    assert [(own.main, own.labels, own.references) for own in LIBRARY] == [
        (1, ("Year", "Title", "", ""), ("", "", "Authors", "Venues")),
        (0, ("Author",), ("",)),
        (0, ("Venue",), ("",)),
    ]
    assert with_guesses(stars, [], LIBRARY).references == ("", "")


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


def test_the_gradient_of_the_weights_agrees_with_differences():
    dice = np.random.default_rng(0)
    clues = Clues.of(Rows.of(LIBRARY).records, ["Other", "Title"], ["see", "sorting", "wet", "gravel"])
    mask = np.where(np.eye(5)[[1, 3, 4, 4]], 0, -np.inf).astype("f4")
    lessons = [Lesson(clues, [0], dice.normal(size=(4, 5)).astype("f4"), mask, np.array([0, 4], np.int32))]
    weights, step = dice.normal(size=(2, 1, WEIGHTS))

    _, by_weights, by_faith = loss_of(lessons, weights, 1)
    above, below = (loss_of(lessons, weights + size * step, 1 + size)[0] for size in (0.01, -0.01))

    assert (above - below) / 0.02 == pytest.approx((by_weights * step).sum() + by_faith, rel=0.01)


def adverts():
    """Nothing but the table tells an inn's words from a town's or from chatter."""
    dice = random.Random(0)

    def name():
        return " ".join("".join(dice.choices("abcdefghiklmnoprstuv", k=6)) for _ in range(dice.randint(1, 2)))

    rows = [(name(), name()) for _ in range(32)]
    inns = table("inns", "inn|town|owner", *(f"i{i}|{inn}|{town}|Private" for i, (inn, town) in enumerate(rows)))
    posts = [marked(" ".join(dice.sample([f"[{inn}|INN]", f"[{town}|TOWN]", name()], 3))) for inn, town in rows]
    return guessed(["INN", "TOWN"], inns), posts[:20], posts[20:]


INNS, TAUGHT, UNSEEN = adverts()


def wrong(model, documents=UNSEEN):
    return sum(
        len({span.place for span in own.spans} ^ {span.place for span in model.tag(own.text)}) for own in documents
    )


def stored(value):
    return model_file.load(BytesIO(model_file.to_bytes(value)), type(value))


@pytest.fixture(scope="module")
def guided():
    return Recipe(tables=INNS).trained_on(TAUGHT)


def test_a_table_finds_names_that_no_one_has_labelled(guided):
    long = marked("\n".join(f"[{inn}|INN] [{town}|TOWN] zzyzx" for inn, town, _ in INNS[0].rows))

    assert wrong(Recipe().trained_on(TAUGHT)) > 25
    assert wrong(guided) == wrong(guided, [long]) == 0
    assert list(guided.tag_all(["", UNSEEN[0].text, " "])) == [(), guided.tag(UNSEEN[0].text), ()]


def test_the_gain_survives_updating_renaming_and_saving(guided):
    model, text = stored(guided.updated(TAUGHT[:3]).renamed({"INN": "TOWN", "TOWN": "INN"})), UNSEEN[0].text

    assert quoted(text, model.tag(text)) == [
        (words, "INN" if label == "TOWN" else "TOWN") for words, label in quoted(text, UNSEEN[0].spans)
    ]
    assert {row[2] for row in model.guide.shelf.rows.records.tables[0].rows} == {""}


@pytest.mark.parametrize("lines", [(), ("1||",), ("1|\u200b|...", "2|;|\u0301")])
def test_a_table_with_no_words_changes_nothing(lines):
    tables = [replace(table("inns", "inn|town", *lines), labels=("INN", "TOWN"))]
    model, post = Recipe(tables=tables).trained_on(TAUGHT[:3]), TAUGHT[0]

    assert wrong(model, [post]) == 0
    assert Rows.of(tables).matched(post.text, post.spans) == []


def test_tables_can_change_between_trainings(guided):
    post, plain = marked("zzyzx [quovadi ystrel|INN] [wexjoy|TOWN]"), Recipe().trained_on(TAUGHT)
    changed = guessed(["INN", "TOWN", "NEW"], table("inns", "new|town|inn", "1|other|wexjoy|quovadi ystrel"))

    assert wrong(guided, [post]) > 0
    assert wrong(stored(guided.with_tables(changed).updated(TAUGHT[:3])), [post]) == 0
    assert wrong(plain.with_tables(INNS)) < wrong(plain) / 2
    assert stored(guided.with_tables([])).tag(post.text) == plain.tag(post.text)


def test_the_gain_survives_a_correction(guided):
    for post in UNSEEN:
        sheet = Document(post.text, spans=(post.spans[0]._replace(label="Other"),))
        opinion = stored(guided.opinion_of(Batch.of([post.text])))

        assert [own.place for own in opinion.corrected(sheet, guided.tag(post.text))] == [post.spans[1].place]


def test_an_irrelevant_table_does_no_harm(demo):
    tables = [replace(INNS[0], labels=("ORG", "LOC", ""))]
    plain, guided = (Recipe(tables=own).trained_on(demo[:20]) for own in ([], tables))

    assert guided.guide.relevance.max() < 0.2
    assert wrong(guided, demo[200:240]) <= wrong(plain, demo[200:240]) + 1


def test_the_command_trains_with_a_table(tmp_path, capsys):
    (tmp_path / "inns.csv").write_text("\n".join(["Inn,Town", *(",".join(row[:2]) for row in INNS[0].rows)]))
    lines = [
        json.dumps(
            {"text": own.text, "spans": [dict(zip(Span._fields, span.place, strict=False)) for span in own.spans]}
        )
        for own in TAUGHT
    ]
    (tmp_path / "posts.jsonl").write_text("\n".join(lines))
    options = build_parser().parse_args(
        f"train {tmp_path}/posts.jsonl -o {tmp_path}/model --encoder none --table {tmp_path}/inns.csv".split()
    )

    with Inputs(options) as inputs:
        taggers.train(options, inputs)

    assert "32 rows, and gives Inn as INN, Town as TOWN" in capsys.readouterr().err
    assert wrong(model_file.load(BytesIO((tmp_path / "model").read_bytes()), Model)) == 0


def every_path(scores, transitions):
    paths = np.array(list(product(range(len(transitions)), repeat=len(scores))))
    before = np.pad(paths, ((0, 0), (1, 0)))[:, :-1]
    return paths, scores[np.arange(len(scores)), paths].sum(axis=1) + transitions[before, paths].sum(axis=1)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_paths_are_those_of_enumeration(seed):
    dice = np.random.default_rng(seed)
    scores, transitions = dice.normal(size=(6, 3)), dice.normal(size=(3, 3))
    transitions[0, 2] = -np.inf

    paths, totals = best_paths(Chain(scores, transitions, np.array([0, 5, 6], np.int32)), 7)

    every, sums = every_path(scores[:5], transitions)
    assert paths[:, :5].tolist() == every[np.argsort(-sums)[:7]].tolist()
    assert totals[:, 0] == pytest.approx(np.sort(sums)[::-1][:7], abs=1e-4)
    assert np.isfinite(totals[:, 1]).sum() == 2


def test_all_alternatives_together_give_the_calibrated_probabilities():
    model = Recipe(terms=Gazetteer.listed([("quartz", "ROCK")])).trained_on(TAUGHT)
    opinion = model.opinion_of(batch := Batch.of(["abel tovik sarn quartz"]))
    [suggested] = opinion.decode(batch)[0].by_text()
    chain = tempered(opinion, batch, [suggested])
    paths, sums = every_path(chain.scores, chain.transitions[:7, :7])
    expected = {tuple(path): chance for path, chance in zip(paths.tolist(), softmax(sums), strict=True) if chance}

    [found] = alternatives_of(opinion, batch, 200)

    assert {tuple(path_of([own], batch, model.scheme).tolist()): chance for chance, own in found} == pytest.approx(
        expected, abs=1e-4
    )
    assert "ROCK" in [span.label for span in suggested]
    for span in suggested:
        together = sum(chance for chance, spans in found if span.place in [own.place for own in spans])
        assert together == pytest.approx(span.probability, abs=0.05)


@pytest.mark.parametrize("method", METHODS)
def test_every_tagger_takes_tables_and_has_alternatives_in_layers(method):
    nested = [
        replace(own, spans=(*own.spans, Span(own.spans[0].start, own.spans[0].start + 6, "WORD"))) for own in TAUGHT[:6]
    ]
    model = stored(Recipe(method, layers={"WORD": 1}, tables=INNS).trained_on(nested[:4]).updated(nested[4:], nested))
    texts = [UNSEEN[0].text, "", TAUGHT[0].text]

    assert model.layers
    assert wrong(model, UNSEEN[:6]) < wrong(model.with_tables([]), UNSEEN[:6])
    for text, found in zip(texts, model.alternatives(texts, 4), strict=True):
        chances = [chance for chance, _ in found]
        assert found[0][1] == model.tag(text)
        assert len({tuple(span.place for span in spans) for _, spans in found}) == len(found) == (4 if text else 1)
        assert chances[1:] == sorted(chances[1:], reverse=True)
        assert 0 < sum(chances) <= 1
