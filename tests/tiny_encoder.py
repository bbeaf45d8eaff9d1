"""An encoder that the tests build themselves. Nothing but it can tell its firms from its towns."""

import json

import numpy as np
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from tests.marked import marked

WIDTH, HEADS = 32, 2
NAMES = ["".join(letters) for letters in np.random.default_rng(0).choice(list("bcdfghjklmnpqrtvxz"), (32, 6))]
FIRMS, TOWNS = NAMES[::2], NAMES[1::2]
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "we", "saw", "##s", ".", *NAMES]
TAGS = ["O", "B-ORG", "I-ORG", "B-LOC", "I-LOC"]


def lessons():
    return [marked(f"we saw [{name}|{'ORG' if name in FIRMS else 'LOC'}] .", id=name) for name in NAMES]


def checkpoint(folder, seed=0, is_tagger=False):
    """A BERT of one layer with random weights, but in which the firms lie close together, and so do the towns."""
    rng = np.random.default_rng(seed)
    weights = {
        f"embeddings.{kind}_embeddings.weight": rng.normal(size=(count, WIDTH)) * size
        for kind, count, size in [("word", len(PIECES), 1), ("position", 512, 0.1), ("token_type", 2, 0.1)]
    }
    weights["embeddings.word_embeddings.weight"][8::2] += 2 * rng.normal(size=WIDTH)
    weights["embeddings.word_embeddings.weight"][9::2] += 2 * rng.normal(size=WIDTH)
    layer = "encoder.layer.0"
    for name in ("query", "key", "value"):
        weights[f"{layer}.attention.self.{name}.weight"] = rng.normal(size=(WIDTH, WIDTH)) / 8
    for name in ("attention.output", "intermediate", "output"):
        weights[f"{layer}.{name}.dense.weight"] = rng.normal(size=(WIDTH, WIDTH)) / 8
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights[f"{name}.LayerNorm.weight"] = 1 + rng.normal(size=WIDTH) / 8
    weights |= {name[:-6] + "bias": rng.normal(size=WIDTH) / 8 for name in weights if "_embeddings" not in name}
    config = {"num_hidden_layers": 1, "num_attention_heads": HEADS, "hidden_size": WIDTH, "vocab_size": len(PIECES)}
    stored = {f"bert.{name}": own for name, own in weights.items()}
    if is_tagger:
        pieces = rng.choice(PIECES[1:8] * 9 + NAMES, (300, 8)).tolist()
        tags = [
            TAGS.index("B-ORG" if own in FIRMS else "B-LOC" if own in TOWNS else "O") for row in pieces for own in row
        ]
        states = np.vstack([by_the_definition(weights, row) for row in pieces])
        head = np.linalg.lstsq(np.c_[states, np.ones(len(tags))], 7 * np.eye(len(TAGS))[tags])[0]
        stored |= {"classifier.weight": head[:-1].T, "classifier.bias": head[-1]}
        config |= {"architectures": ["BertForTokenClassification"], "id2label": dict(enumerate(TAGS))}
    folder.mkdir(exist_ok=True)
    save_file(
        {name: np.ascontiguousarray(own, np.float32) for name, own in stored.items()}, folder / "model.safetensors"
    )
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
