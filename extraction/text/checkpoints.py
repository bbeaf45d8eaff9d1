"""Turns the first layers of a BERT or RoBERTa checkpoint into a model that CTranslate2 runs in 8-bit integers."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors import SafetensorError, safe_open
from tokenizers import BertWordPieceTokenizer, Tokenizer

from extraction.errors import InputError
from extraction.text.encoder import DESCRIPTION, HEAD

_KINDS = ("bert", "roberta", "xlm-roberta", "camembert")


def convert(checkpoint: Path, layers: int | None, target: Path) -> None:
    """Without a number of layers it takes them all, and the head that tags tokens."""
    try:
        _convert(checkpoint, layers, target)
    except (FileNotFoundError, KeyError, SafetensorError, TypeError, json.JSONDecodeError) as error:
        raise InputError(f"An encoder needs its config.json, model.safetensors and tokenizer ({error!r}).") from None


def _convert(checkpoint: Path, layers: int | None, target: Path) -> None:
    config = json.loads((checkpoint / "config.json").read_text())
    if config.get("model_type") not in _KINDS:
        raise InputError(f"An encoder must be of the kind {', '.join(_KINDS)}, and this is {config.get('model_type')}.")
    if config["hidden_size"] % 4 or config.get("hidden_act", "gelu") != "gelu":
        raise InputError("An encoder must use GELU, and have a width that is a multiple of 4.")
    encoder = transformer_spec.TransformerEncoderSpec(
        min(layers or 1_000, config["num_hidden_layers"]),
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    described = {"dimensions": config["hidden_size"]}
    with safe_open(checkpoint / "model.safetensors", "numpy") as file:
        _fill(encoder, weights := _Weights(file), config)
        telling = encoder.layer[-1].ffn.linear_1.weight
        if layers is None:
            np.save(target / HEAD, telling := np.vstack([weights["classifier.weight"].T, weights["classifier.bias"]]))
            described["tags"] = [config["id2label"][str(number)] for number in range(telling.shape[1])]
    described["fingerprint"] = sha256(telling.tobytes()).hexdigest()[:16]
    (target / DESCRIPTION).write_text(json.dumps(described))
    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    spec.config.unk_token = "0"
    spec.register_vocabulary([str(number) for number in range(config["vocab_size"])])  # it is given ids, not pieces
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    _tokenizer(checkpoint).save(str(target / "tokenizer.json"))


class _Weights:
    """By their names in a bare model, whatever task the checkpoint was saved for."""

    def __init__(self, file: Any) -> None:
        self._file, self._names = file, {}
        for stored in file.keys():  # noqa: SIM118 - it is not a dict
            name = stored.removeprefix("bert.").removeprefix("roberta.")
            self._names[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = stored

    def __getitem__(self, name: str) -> np.ndarray:
        return self._file.get_tensor(self._names[name]).astype(np.float32)

    def into_linear(self, linear: Any, *names: str) -> None:
        linear.weight, linear.bias = (
            np.concatenate([self[f"{own}.{part}"] for own in names]) for part in ("weight", "bias")
        )

    def into_norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self[f"{name}.LayerNorm.weight"], self[f"{name}.LayerNorm.bias"]


def _fill(encoder: Any, weights: _Weights, config: dict[str, Any]) -> None:
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = weights["embeddings.position_embeddings.weight"][first_position:]
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.position_encodings.encodings = positions + weights["embeddings.token_type_embeddings.weight"][0]
    weights.into_norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        weights.into_linear(attention.linear[0], *(f"{name}.attention.self.{own}" for own in ("query", "key", "value")))
        weights.into_linear(attention.linear[1], f"{name}.attention.output.dense")
        weights.into_norm(attention.layer_norm, f"{name}.attention.output")
        weights.into_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        weights.into_linear(layer.ffn.linear_1, f"{name}.output.dense")
        weights.into_norm(layer.ffn.layer_norm, f"{name}.output")


def _tokenizer(checkpoint: Path) -> Any:
    if (checkpoint / "tokenizer.json").exists():
        return Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    settings = json.loads((checkpoint / "tokenizer_config.json").read_text())
    pieces = (checkpoint / "vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")
    return BertWordPieceTokenizer(
        {piece: number for number, piece in enumerate(pieces)}, lowercase=settings.get("do_lower_case", True)
    )
