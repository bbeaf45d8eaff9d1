"""A tagger on disk: plain arrays in an .npz file, with a format version. Nothing in it is ever executed."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import IO, Any, get_type_hints
from zipfile import BadZipFile

import numpy as np

from extraction.errors import InputError
from extraction.tagging.tagger import TAGGERS, Tagger

FORMAT = 1


def save(tagger: Tagger, file: IO[bytes]) -> None:
    model = next(name for name, kind in TAGGERS.items() if isinstance(tagger, kind))
    np.savez(file, allow_pickle=False, format=FORMAT, model=model, **dict(_flatten(tagger)))


def load(file: IO[bytes]) -> Tagger:
    try:
        arrays = np.lib.npyio.NpzFile(file, allow_pickle=False)
        if (version := arrays["format"].item()) != FORMAT:
            raise InputError(f"This model has format {version}; this version of ieweb reads format {FORMAT}.")
        return _rebuild(TAGGERS[arrays["model"].item()], arrays)
    except InputError:
        raise
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError("This is not an ieweb model, or it is damaged.") from error


def _flatten(value: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for field in fields(value):
        part = getattr(value, field.name)
        yield from _flatten(part, f"{prefix}{field.name}.") if is_dataclass(part) else [(prefix + field.name, part)]


def _rebuild(kind: Any, arrays: Any, name: str = "") -> Any:
    if is_dataclass(kind) and isinstance(kind, type):
        parts = get_type_hints(kind).items()
        return kind(*(_rebuild(part, arrays, f"{name}.{key}".lstrip(".")) for key, part in parts))
    return tuple(arrays[name].tolist()) if kind == tuple[str, ...] else arrays[name]
