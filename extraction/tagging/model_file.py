"""Models and their opinions as plain arrays in an .npz file, with a format version. Nothing in it is ever executed."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from io import BytesIO
from typing import IO, Any, TypeVar, get_type_hints
from zipfile import BadZipFile

import numpy as np

from extraction.errors import InputError
from extraction.tagging.model import Model
from extraction.tagging.opinion import Opinion
from extraction.tagging.tagger import TAGGERS, Tagger

FORMAT = 2

Stored = TypeVar("Stored", Model, Opinion)


def to_bytes(value: Model | Opinion) -> bytes:
    np.savez(file := BytesIO(), allow_pickle=False, format=FORMAT, **dict(_flatten(value)))
    return file.getvalue()


def load(file: IO[bytes], kind: type[Stored]) -> Stored:
    try:
        arrays = np.lib.npyio.NpzFile(file, allow_pickle=False)
        if (version := arrays["format"].item()) != FORMAT:
            raise InputError(
                f"This model has format {version}; this version of ieweb reads format {FORMAT}. Train it again."
            )
        return _rebuild(kind, arrays)
    except InputError:
        raise
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError("This is not an ieweb model, or it is damaged.") from error


def _flatten(value: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    yield from ((f"{prefix}kind", name) for name, kind in TAGGERS.items() if isinstance(value, kind))
    for field in fields(value):
        part = getattr(value, field.name)
        yield from _flatten(part, f"{prefix}{field.name}.") if is_dataclass(part) else [(prefix + field.name, part)]


_hints = cache(get_type_hints)


def _rebuild(kind: Any, arrays: Any, name: str = "") -> Any:
    if kind is Tagger:
        kind = TAGGERS[arrays[f"{name}.kind"].item()]
    if is_dataclass(kind) and isinstance(kind, type):
        return kind(*(_rebuild(part, arrays, f"{name}.{key}".lstrip(".")) for key, part in _hints(kind).items()))
    if kind == tuple[str, ...]:
        return tuple(arrays[name].tolist())
    return int(arrays[name]) if kind is int else arrays[name]
