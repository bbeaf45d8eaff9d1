"""Which pretrained models there are, and where they are kept."""

import os
import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from extraction.errors import InputError

if TYPE_CHECKING:
    from extraction.text.encoder import Encoder

LAYERS = 8  # the later ones add time, and no quality
AS_TAGGER = "#tagger"  # after a name: the whole model with its head, in place of its first layers
# A model that has learned names and one that has not make up for each other's gaps. All are under the MIT licence.
BUNDLES = {
    "english": ("FacebookAI/roberta-base", "dslim/bert-base-NER", f"dslim/bert-base-NER{AS_TAGGER}"),
    "multilingual": ("FacebookAI/xlm-roberta-base",),
}


def default_encoder(language: str) -> str:
    return os.environ.get("IEWEB_ENCODER") or (
        "english" if re.split("[-_]", language.lower())[0] == "en" else "multilingual"
    )


def models_of(encoder: str | None) -> tuple[str, ...]:
    """From "none", a bundle's name, a name on Hugging Face, or a folder. A tagger comes last."""
    if not encoder or encoder.lower() == "none":
        return ()
    if encoder.lower() in BUNDLES:
        return BUNDLES[encoder.lower()]
    if Path(encoder).is_dir():
        folder = Path(encoder).resolve()
        if not (folder / "model.safetensors").is_file():
            raise InputError(f"The encoder's folder {folder} has no model.safetensors.")
        config = folder / "config.json"
        is_tagger = config.is_file() and b"ForTokenClassification" in config.read_bytes()
        return (str(folder), f"{folder}{AS_TAGGER}") if is_tagger else (str(folder),)
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", encoder):
        raise InputError(
            f"An encoder is none, {', '.join(BUNDLES)}, a folder, or a name such as FacebookAI/roberta-base."
        )
    return (encoder,)


def store() -> Path:
    return Path(os.environ.get("IEWEB_MODELS") or platformdirs.user_cache_path("ieweb") / "models").expanduser()


def source_of(model: str) -> str:
    return model.removesuffix(AS_TAGGER)


def folder_name(model: str) -> str:
    source, part = source_of(model), "tagger" if model.endswith(AS_TAGGER) else LAYERS
    if not Path(source).is_absolute():
        return f"{re.sub(r'[^A-Za-z0-9._-]', '--', source)}-{part}"
    if not (weights := Path(source) / "model.safetensors").is_file():
        raise InputError(f"The encoder's folder {source} has no model.safetensors.")
    return sha256(f"{source} {weights.stat().st_mtime_ns} {part}".encode()).hexdigest()[:16]


def are_fetched(models: tuple[str, ...]) -> bool:
    return all((store() / folder_name(model)).is_dir() for model in models)


@cache
def encoder_called(model: str) -> "Encoder":
    from extraction.text.encoder import Encoder  # word features do without these imports
    from extraction.text.fetching import fetch

    fetch([model], store())
    return Encoder(store() / folder_name(model))
