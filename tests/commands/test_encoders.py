import json

import pytest

from tests.tiny_encoder import FIRMS, checkpoint, lessons


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.delenv("IEWEB_ENCODER")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("IEWEB_MODELS", str(tmp_path / "models"))


def test_a_fetched_encoder_trains_and_tags(ieweb, save, tmp_path):
    checkpoint(tmp_path / "tiny")
    ieweb("fetch", "models", "--encoder", "tiny")
    fetched = set((tmp_path / "models").iterdir())

    ieweb("train", save("lessons.jsonl", lessons()[:24]), "--encoder", "tiny", "-o", "tiny.model")
    tagged = ieweb("tag", "tiny.model", save("new.txt", f"we saw {FIRMS[-1]} ."))

    assert [span["label"] for span in json.loads(tagged.stdout)["spans"]] == ["ORG"]
    assert set((tmp_path / "models").iterdir()) == fetched


def test_offline_the_default_for_the_language_gives_way_to_words_but_a_named_encoder_does_not(ieweb, save):
    line = {
        "text": "A empresa Velora não fica nesta cidade, mas são dela as ações.",
        "spans": [{"start": 10, "end": 16, "label": "ORG"}],
    }
    file = save("pt.jsonl", json.dumps(line))

    by_default, named = (
        ieweb("train", file, "-o", "a"),
        ieweb("train", file, "--encoder", "english", "-o", "b", exits=1),
    )

    assert "xlm-roberta-base could not be downloaded" in by_default.stderr
    assert "word features alone" in by_default.stderr
    assert "ieweb fetch" in named.stderr
