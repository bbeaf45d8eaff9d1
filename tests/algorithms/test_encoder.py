import json
from io import BytesIO

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from extraction.errors import InputError
from extraction.tagging import model_file
from extraction.tagging.tagger import tag, train
from extraction.text import encoder, pretrained
from tests.marked import marked, quoted

WIDTH, HEADS = 32, 2
FIRMS, TOWNS = ([f"{kind}{letter}" for letter in "abcdefghijklmnop"] for kind in "xy")
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "we", "saw", "##s", ".", *(name[::-1] + "z" for name in FIRMS + TOWNS)]


@pytest.fixture(autouse=True)
def own_store(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("IEWEB_MODELS", str(tmp_path_factory.mktemp("models")))
    pretrained.encoder_called.cache_clear()


def checkpoint(folder, seed=0):
    """A BERT of one layer with random weights, but in which a random half of the names lie close together."""
    rng = np.random.default_rng(seed)
    weights = {
        f"embeddings.{kind}_embeddings.weight": rng.normal(size=(count, WIDTH)) * size
        for kind, count, size in [("word", len(PIECES), 1), ("position", 512, 0.1), ("token_type", 2, 0.1)]
    }
    weights["embeddings.word_embeddings.weight"][8::2] += 2 * rng.normal(size=WIDTH)
    layer = "encoder.layer.0"
    for name in ("query", "key", "value"):
        weights[f"{layer}.attention.self.{name}.weight"] = rng.normal(size=(WIDTH, WIDTH)) / 8
    for name in ("attention.output", "intermediate", "output"):
        weights[f"{layer}.{name}.dense.weight"] = rng.normal(size=(WIDTH, WIDTH)) / 8
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights[f"{name}.LayerNorm.weight"] = 1 + rng.normal(size=WIDTH) / 8
    weights |= {name[:-6] + "bias": rng.normal(size=WIDTH) / 8 for name in weights if "_embeddings" not in name}
    folder.mkdir(exist_ok=True)
    save_file({f"bert.{name}": own.astype(np.float32) for name, own in weights.items()}, folder / "model.safetensors")
    config = {"num_hidden_layers": 1, "num_attention_heads": HEADS, "hidden_size": WIDTH, "vocab_size": len(PIECES)}
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "bert"}))
    (folder / "tokenizer_config.json").write_text("{}")
    (folder / "vocab.txt").write_text("\n".join(PIECES))
    return weights


def by_the_definition(weights, pieces):
    def linear(name, rows):
        return rows @ weights[f"encoder.layer.0.{name}.weight"].T + weights[f"encoder.layer.0.{name}.bias"]

    def norm(name, rows):
        standard = (rows - rows.mean(1, keepdims=True)) / rows.std(1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    words, positions, types = (
        weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
    )
    rows = norm("embeddings", words[[*map(PIECES.index, pieces)]] + positions[: len(pieces)] + types[0])
    heads = zip(
        *(np.hsplit(linear(f"attention.self.{name}", rows), HEADS) for name in ("query", "key", "value")), strict=True
    )
    attended = np.hstack([softmax(q @ k.T / (WIDTH / HEADS) ** 0.5, axis=1) @ v for q, k, v in heads])
    rows = norm("encoder.layer.0.attention.output", rows + linear("attention.output.dense", attended))
    inner = linear("intermediate.dense", rows)
    return norm("encoder.layer.0.output", rows + linear("output.dense", inner * (1 + erf(inner / 2**0.5)) / 2))


def test_vectors_are_those_of_the_definition_and_a_words_pieces_are_averaged(tmp_path):
    wanted = by_the_definition(checkpoint(tmp_path), ["[CLS]", "we", "saw", "##s", ".", "[SEP]"])

    found = pretrained.encoder_called(str(tmp_path)).vectors(["saw " * 40, "We saws.", "", "\ufffd"])

    assert np.abs(found[40:43] - [wanted[1], wanted[2:4].mean(0), wanted[4]]).max() < 0.08
    assert (len(found), found[43].any()) == (44, False)  # the tokenizer has no piece for the last


def test_a_text_longer_than_the_model_is_read_to_its_end_and_the_cache_is_bounded(tmp_path, monkeypatch):
    checkpoint(tmp_path)
    monkeypatch.setattr(encoder, "CACHE_BYTES", 10_000)
    tiny = pretrained.encoder_called(str(tmp_path))

    found, [we, saw] = tiny.vectors(["we saw " * 700]), tiny.vectors(["we saw"])

    assert (found @ (saw - we) > 0).tolist() == [False, True] * 700
    assert list(tiny._cache) == ["we saw"]


def lessons():
    """Nothing but the encoder tells which names are firms."""
    return [marked(f"we saw [{name}|{'LOC' if number % 2 else 'ORG'}] .") for number, name in enumerate(PIECES[8:])]


def test_the_crf_learns_from_states_what_words_cannot_tell_and_keeps_it_in_its_file(tmp_path):
    checkpoint(tmp_path)
    taught, unseen = lessons()[:12] + lessons()[20:28], lessons()[12:16] + lessons()[28:]
    model_file.save(train(taught[:10], encoder=str(tmp_path)).trained_on(taught), file := BytesIO())
    file.seek(0)

    def right(model):
        found = zip(unseen, tag(model, [own.text for own in unseen]), strict=True)
        return sum([span.place for span in spans] == [own.spans[0].place] for own, spans in found)

    assert right(model_file.load(file)) >= len(unseen) - 1 > right(train(taught))


def test_another_encoder_under_the_same_name_is_refused(tmp_path):
    checkpoint(tmp_path)
    model = train(lessons(), encoder=str(tmp_path))
    checkpoint(tmp_path, seed=1)
    pretrained.encoder_called.cache_clear()

    with pytest.raises(InputError, match="not the one that this model was trained with"):
        list(tag(model, ["we saw"]))


def test_what_is_no_encoder_is_named(tmp_path):
    for name, cause in ("bert", "An encoder is none"), (str(tmp_path), "has no model.safetensors"):
        with pytest.raises(InputError, match=cause):
            train(lessons(), encoder=name)
    checkpoint(tmp_path)
    (tmp_path / "vocab.txt").unlink()
    with pytest.raises(InputError, match="needs its"):
        train(lessons(), encoder=str(tmp_path))
    assert not any(pretrained.store().iterdir())


def test_the_real_english_encoders_download_and_know_names_that_were_never_labelled(demo, require):
    text = "Yesterday, Siemens said that Maria Lopez will run its plant in Lisbon."

    try:
        model = train(demo[:20], encoder="english")
    except InputError as error:
        require("could not be downloaded" not in str(error), "The English encoder, which needs the network,")
        raise

    assert quoted(text, next(tag(model, [text]))) == [("Siemens", "ORG"), ("Maria Lopez", "PER"), ("Lisbon", "LOC")]
