from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document import MAX_LABELS, Document, Reason, Span
from extraction.errors import InputError, Unavailable
from extraction.tagging import model_file, reading
from extraction.tagging.model import Model, Recipe
from extraction.text import fetching, passages, pretrained, vector_cache, vectors
from extraction.text.encoder import Encoder
from extraction.text.tokens import Batch
from tests.algorithms.taught import train, update
from tests.marked import marked, quoted
from tests.tiny_encoder import FIRMS, TOWNS, by_the_definition, checkpoint, lessons

pytestmark = pytest.mark.usefixtures("own_store")


@pytest.fixture
def tiny(tmp_path):
    checkpoint(tmp_path)
    return pretrained.models_of(str(tmp_path))


def test_vectors_are_those_of_the_definition_and_a_words_pieces_are_averaged(tmp_path):
    wanted = by_the_definition(checkpoint(tmp_path), ["[CLS]", "we", "saw", "##s", ".", "[SEP]"])

    _, found, unknown = (
        own.unpacked() for own in vectors.vectors_of(str(tmp_path), ["saw " * 40, "We saws.", "\ufffd"])
    )

    errors = np.abs(found - [wanted[1], wanted[2:4].mean(0), wanted[4]]).mean(axis=1)
    assert errors.max() < 0.12 < np.abs(found[1] - wanted[2]).mean() / 2  # processors round 8-bit sums differently
    assert unknown.tolist() == [[0] * 32]  # the tokenizer has no piece for it


def test_a_text_longer_than_the_model_is_read_to_its_end(tiny):
    model = train(lessons(), encoders=tiny)

    spans = model.tag(text := f"we saw {FIRMS[0]} . we saw {TOWNS[0]} . " * 400)

    assert quoted(text, spans) == [(FIRMS[0], "ORG"), (TOWNS[0], "LOC")] * 400


@given(st.lists(st.text("ab U.S1,\n。語\u0301\u200d🚲", max_size=60), max_size=3))
def test_passages_hold_every_token_once_and_as_it_was(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "LONGEST_PASSAGE", 6)
        found = passages.Passages.of(batch := Batch.of(texts))

    again = Batch.of(found.texts)
    assert again.attributes.tolist() == batch.attributes.tolist()
    assert np.diff(again.first_tokens).tolist() == (found.ends - found.firsts).tolist()
    assert np.diff(again.first_tokens).max(initial=0) <= 6


def test_the_cache_is_bounded_and_what_is_kept_outlasts_a_sweep(tiny, tmp_path):
    vector_cache.locate(path := tmp_path / "vectors", 0.3)
    kept, swept = ["we saw " * 99], [f"{number} {'we saw ' * 99}" for number in range(400)]

    list(vectors.read(tiny, kept))
    list(vectors.read(tiny, swept, is_kept=False))

    assert vectors.are_read(tiny, [*kept, swept[0], swept[-1]]) == [True, False, True]
    vector_cache.vector_cache()._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert path.stat().st_size < 350_000


def test_a_cache_full_of_what_was_kept_still_has_room_for_what_is_in_use(tiny, tmp_path):
    vector_cache.locate(tmp_path / "vectors", 6)
    list(vectors.read(tiny, [f"{number} {'we saw ' * 250}" for number in range(900)]))
    in_use = [f"{firm} {'we saw ' * 250}" for firm in FIRMS[:3]]

    for text in in_use:
        list(vectors.read(tiny, [text], is_kept=False))

    assert vectors.are_read(tiny, [f"0 {'we saw ' * 250}", *in_use]) == [False, True, True, True]


def test_the_most_labels_that_a_project_can_have_can_be_read(tiny):
    sheets = [Document(f"we saw {number}", spans=(Span(0, 2, str(number)),)) for number in range(MAX_LABELS)]

    assert reading.unread_in(tiny, sheets) == [len(sheet.text) for sheet in sheets]


def test_one_edit_in_a_long_text_has_one_passage_read(tiny, monkeypatch):
    read, original = [], Encoder.vectors
    monkeypatch.setattr(Encoder, "vectors", lambda self, texts: read.extend(texts) or original(self, texts))
    filler = "".join(f"we saw {number} .\n" for number in range(2_000))
    sheet = marked(f"{filler}we saw [{FIRMS[0]}|ORG] .\n{filler}", state="open")

    cost = reading.unread_in(tiny, [sheet])
    train([sheet], encoders=tiny)

    assert [FIRMS[0] in text for text in read] == [True]
    assert (cost, reading.unread_in(tiny, [sheet])) == ([len(read[0])], [0])


def test_the_crf_learns_from_states_what_words_cannot_tell_and_keeps_it_in_its_file(tiny):
    taught, unseen = lessons()[:20], lessons()[20:]
    stored = model_file.to_bytes(update(train(taught[:10], encoders=tiny), taught))

    def right(model):
        return sum([span.place for span in model.tag(own.text)] == [own.spans[0].place] for own in unseen)

    assert right(model_file.load(BytesIO(stored), Model)) >= len(unseen) - 1 > right(train(taught))


def test_a_pretrained_tagger_serves_before_the_first_label_and_gives_way_to_people(tmp_path):
    checkpoint(tmp_path, is_tagger=True)
    recipe, text = (
        Recipe("crf", pretrained.models_of(str(tmp_path)), {"Firm": "ORG"}),
        f"we saw {FIRMS[-1]} . we saw {TOWNS[-1]} .",
    )
    the_other_way = [
        marked(f"we saw {firm} . we saw [{town}|Firm] .") for firm, town in zip(FIRMS[:-1], TOWNS, strict=False)
    ]

    before, after = recipe.trained_on([]).tag(text), recipe.trained_on(the_other_way).tag(text)

    assert (quoted(text, before), before[0].reason) == ([(FIRMS[-1], "Firm")], Reason.GENERAL)
    assert (quoted(text, after), after[0].reason) == ([(TOWNS[-1], "Firm")], Reason.LEARNED)


def test_another_encoder_under_the_same_name_is_refused(tiny, tmp_path):
    model = train(lessons(), encoders=tiny)
    checkpoint(tmp_path, seed=1)
    pretrained.encoder_called.cache_clear()

    with pytest.raises(InputError, match="not the one that this model was trained with"):
        model.tag("we saw")


def test_what_is_no_encoder_is_named(tmp_path):
    for name, cause in ("bert", "An encoder is none"), (str(tmp_path), "has no model.safetensors"):
        with pytest.raises(InputError, match=cause):
            pretrained.models_of(name)
    checkpoint(tmp_path)
    (tmp_path / "vocab.txt").unlink()
    with pytest.raises(InputError, match="needs its"):
        train(lessons(), encoders=(str(tmp_path),))
    assert not any(path.is_dir() for path in pretrained.store().iterdir())


def test_the_real_default_downloads_and_knows_names_in_any_case_that_were_never_labelled(demo, require, monkeypatch):
    monkeypatch.delenv("IEWEB_ENCODER")
    text, models = (
        "Yesterday, Siemens said that Maria Lopez will run its plant in Lisbon.",
        pretrained.models_of(pretrained.default_encoder("en")),
    )
    try:
        fetching.fetch(models, pretrained.store())
    except Unavailable:
        require(False, "The English encoder, which needs the network,")
    pretrained_alone = Recipe("crf", models, {label: label for label in ("PER", "ORG", "LOC")})

    for model in pretrained_alone.trained_on([]), replace(pretrained_alone, kinds={}).trained_on(demo[:20]):
        for written in text, text.lower(), text.upper():
            assert quoted(text, model.tag(written)) == [("Siemens", "ORG"), ("Maria Lopez", "PER"), ("Lisbon", "LOC")]
