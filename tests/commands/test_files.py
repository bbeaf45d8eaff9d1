import json

import pytest

ROLES = ["--roles", "org:ORG,place:LOC"]


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("model", ["crf", "hmm"])
def test_train_tag_and_score_need_no_database(ieweb, save, demo, tmp_path, model):
    ieweb("train", save("train.jsonl", demo[:200]), "-o", "model", "--model", model, "--encoder", "none")
    tagged = ieweb("tag", "model", save("test.jsonl", demo[200:]))
    scores = lines(ieweb("score", "test.jsonl", save("tagged.jsonl", tagged.stdout)))

    assert [line["id"] for line in lines(tagged)] == [document.id for document in demo[200:]]
    assert all(0 < span["probability"] <= 1 for line in lines(tagged) for span in line["spans"])
    assert not any(line["done"] or line["relations"] for line in lines(tagged))
    assert [line["label"] for line in scores] == ["LOC", "ORG", "PER", "(all)"]
    assert 0.8 < scores[-1]["f1"] < 1
    assert not (tmp_path / "home").exists()


def test_score_counts_a_missing_prediction_and_says_so(ieweb, save):
    gold, predicted = save("gold.conll", "a B-X\n\nb B-X\n"), save("predicted.conll", "b B-X\n")

    result = ieweb("score", gold, predicted, exits=1)

    assert (lines(result)[-1]["precision"], lines(result)[-1]["recall"]) == (1, 0.5)
    assert "1 gold documents have no prediction" in result.stderr


def test_convert_keeps_the_good_records_and_exits_non_zero(ieweb):
    result = ieweb("convert", "-", "--format", "conll", stdin="Orsk B-LOC\n\nis\n\ncold O\n", exits=1)

    assert [line["text"] for line in lines(result)] == ["Orsk", "cold"]
    assert "line 3" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["convert", "out", "--format", "text"], "is also an input"),
        (["train", "raw.txt"], "Not enough labels"),
        (["train", "raw.txt", "--encoder", "big"], "An encoder is none"),
        (["convert", "raw.txt", "absent.txt"], "No file is named absent.txt"),
        (["convert", "seeds.csv"], "--text-column"),
        (["tag", "raw.txt", "raw.txt"], "not an ieweb model"),
        (["bootstrap", "raw.txt", *ROLES, "--seeds", "seeds.csv"], "No span has the label ORG"),
        (["bootstrap", "raw.txt", "--roles", "org", "--seeds", "seeds.csv"], "two roles"),
    ],
)
def test_a_bad_command_says_why_and_leaves_its_output_alone(ieweb, save, tmp_path, arguments, cause):
    for name, content in {"raw.txt": "Orsk is cold.", "seeds.csv": "org,place\na,b", "out": "precious"}.items():
        save(name, content)

    assert cause in ieweb(*arguments, "-o", "out", exits=1).stderr
    assert (tmp_path / "out").read_text() == "precious"
