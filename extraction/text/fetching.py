"""Downloads pretrained models and converts them. A model's folder appears whole, or not at all."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

from filelock import FileLock

from extraction.errors import InputError, Unavailable
from extraction.text.pretrained import AS_TAGGER, BUNDLES, LAYERS, folder_name, source_of

FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "vocab.txt"]

Report = Callable[[float], None]


def fetch(models: Sequence[str], into: Path, report: Report | None = None) -> None:
    """Those that are missing. `report` hears the share that is done; without it, a terminal shows a progress bar."""
    sources = list(dict.fromkeys(source_of(model) for model in models if not (into / folder_name(model)).is_dir()))
    bundled = [model for bundle in BUNDLES.values() for model in bundle]  # one download serves all of its uses

    def report_part(report: Report, number: int, share: float) -> None:
        report((number + share) / len(sources))

    for number, source in enumerate(sources):
        uses = {model for model in (*models, *bundled) if source_of(model) == source}
        try:
            into.mkdir(parents=True, exist_ok=True)
            with FileLock(into / ".lock"):
                _fetch(source, uses, into, report and partial(report_part, report, number))
        except OSError as error:
            raise Unavailable(f"The encoder {source} could not be stored in {into}: {error.strerror}.") from error


def _fetch(source: str, uses: set[str], into: Path, report: Report | None) -> None:
    if missing := [model for model in uses if not (into / folder_name(model)).is_dir()]:  # another process may be first
        from extraction.text.checkpoints import convert

        draft = into / ".draft"
        shutil.rmtree(draft, ignore_errors=True)  # of a process that was killed
        try:
            checkpoint = Path(source) if Path(source).is_absolute() else _download(source, draft / "checkpoint", report)
            for model in missing:
                (converted := draft / "converted").mkdir(parents=True)
                convert(checkpoint, None if model.endswith(AS_TAGGER) else LAYERS, converted)
                converted.rename(into / folder_name(model))
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _download(name: str, folder: Path, report: Report | None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        bar = _bar_for(report) if report else None
        snapshot_download(name, allow_patterns=FILES, local_dir=folder, tqdm_class=bar)
    except Exception as error:  # its HTTP client's errors come through as they are
        raise Unavailable(
            f"The encoder {name} could not be downloaded ({type(error).__name__}). Check its name and the network; "
            "for a machine that stays offline, see ieweb fetch."
        ) from error
    if not (folder / "model.safetensors").is_file():
        raise InputError(f"The model {name} has no model.safetensors.")
    return folder


def _bar_for(report: Report) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": StringIO(), "disable": False})

        def update(self, step: float | None = 1) -> None:
            super().update(step)
            if self.unit == "B" and (self.total or 0) > 1e7:  # the total is known once the weights have begun
                report(min(self.n / self.total, 1))

    return Bar
