"""Guiding a tagger with people's tables."""

import json
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest

from extraction.document import Document, Span
from extraction.linking.tables.clues import WEIGHTS, Clues
from extraction.linking.tables.joint import Rows
from extraction.linking.tables.weighing import Lesson, loss_of
from extraction.tagging import model_file
from extraction.tagging.model import Model, Recipe
from extraction.text.tokens import Batch
from ieweb.cli import taggers
from ieweb.cli.inputs import Inputs
from ieweb.cli.parser import build_parser
from tests.algorithms.tables import INNS, LIBRARY, TAUGHT, UNSEEN, guessed, stored, table, wrong
from tests.marked import marked, quoted


def test_the_gradient_of_the_weights_agrees_with_differences():
    dice = np.random.default_rng(0)
    clues = Clues.of(Rows.of(LIBRARY).records, ["Other", "Title"], ["see", "sorting", "wet", "gravel"])
    mask = np.where(np.eye(5)[[1, 3, 4, 4]], 0, -np.inf).astype("f4")
    lessons = [Lesson(clues, [0], dice.normal(size=(4, 5)).astype("f4"), mask, np.array([0, 4], np.int32))]
    weights, step = dice.normal(size=(2, 1, WEIGHTS))

    _, by_weights, by_faith = loss_of(lessons, weights, 1)
    above, below = (loss_of(lessons, weights + size * step, 1 + size)[0] for size in (0.01, -0.01))

    assert (above - below) / 0.02 == pytest.approx((by_weights * step).sum() + by_faith, rel=0.01)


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
