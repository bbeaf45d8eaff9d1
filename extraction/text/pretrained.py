"""Which pretrained encoders there are, and where they are kept."""

import os
import re
import shutil
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

import platformdirs

from extraction.errors import InputError

if TYPE_CHECKING:
    from extraction.text.encoder import Encoder

LAYERS = 8  # the later ones add time, and no quality
# A model that has learned names and one that has not make up for each other's gaps. All are under the MIT licence.
BUNDLES = {
    "english": ("FacebookAI/roberta-base", "dslim/bert-base-NER"),
    "multilingual": ("FacebookAI/xlm-roberta-base",),
}


def models_of(encoder: str | None) -> tuple[str, ...]:
    """From "none", a bundle's name, a name on Hugging Face, or a folder."""
    if not encoder or encoder.lower() == "none":
        return ()
    if encoder.lower() in BUNDLES:
        return BUNDLES[encoder.lower()]
    if Path(encoder).is_dir():
        return (str(Path(encoder).resolve()),)
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", encoder):
        raise InputError(
            f"An encoder is none, {', '.join(BUNDLES)}, a folder, or a name such as FacebookAI/roberta-base."
        )
    return (encoder,)


def store() -> Path:
    return Path(os.environ.get("IEWEB_MODELS") or platformdirs.user_cache_path("ieweb") / "models").expanduser()


@cache
def encoder_called(model: str) -> "Encoder":
    from extraction.text.encoder import Encoder  # CTranslate2 is slow to import, and word features do without it

    return Encoder(fetch(model, store()))


def fetch(model: str, into: Path) -> Path:
    """Downloads and converts it, unless that has been done. Its folder appears whole, or not at all."""
    folder = into / _folder_name(model)
    if not folder.is_dir():
        from extraction.text import checkpoints

        into.mkdir(parents=True, exist_ok=True)
        draft = Path(mkdtemp(dir=into, prefix=".part-"))
        try:
            (converted := draft / "converted").mkdir()
            checkpoints.convert(
                Path(model) if Path(model).is_absolute() else _download(model, draft), LAYERS, converted
            )
            with suppress(OSError):  # another process was quicker
                converted.rename(folder)
        finally:
            shutil.rmtree(draft)
    return folder


def _folder_name(model: str) -> str:
    if not Path(model).is_absolute():
        return f"{re.sub(r'[^A-Za-z0-9._-]', '--', model)}-{LAYERS}"
    if not (weights := Path(model) / "model.safetensors").is_file():
        raise InputError(f"The encoder's folder {model} has no model.safetensors.")
    return sha256(f"{model} {weights.stat().st_mtime_ns} {LAYERS}".encode()).hexdigest()[:16]


def _download(model: str, folder: Path) -> Path:
    from huggingface_hub import snapshot_download

    from extraction.text.checkpoints import FILES

    try:
        return Path(snapshot_download(model, allow_patterns=FILES, local_dir=folder / "checkpoint"))
    except Exception as error:  # its HTTP client's errors come through as they are
        raise InputError(
            f"The encoder {model} could not be downloaded ({type(error).__name__}). Check its name and the network; "
            "for a machine that stays offline, see ieweb fetch."
        ) from error
