"""Models and their opinions as plain arrays in an .npz file, with a format version. Nothing in it is ever executed."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from io import BytesIO
from typing import IO, Any, TypeVar, get_type_hints
from zipfile import BadZipFile

import numpy as np

from extraction.errors import InputError
from extraction.linking.tables.guide import Guide
from extraction.tagging.layered import Layered
from extraction.tagging.model import Model
from extraction.tagging.opinion import Opinion
from extraction.tagging.tagger import TAGGERS, Tagger

FORMAT = 3
_KINDS: dict[str, type] = {**TAGGERS, "layered": Layered}
_NAMES = {kind: name for name, kind in _KINDS.items()}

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


def _flatten(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if type(value) in _NAMES:
        yield f"{name}.kind", _NAMES[type(value)]
    if is_dataclass(value):
        for field in fields(value):
            yield from _flatten(getattr(value, field.name), f"{name}.{field.name}".lstrip("."))
    elif isinstance(value, tuple) and any(map(is_dataclass, value)):
        yield name, len(value)
        for number, part in enumerate(value):
            yield from _flatten(part, f"{name}.{number}")
    elif value is not None:
        yield name, value


_hints = cache(get_type_hints)


def _rebuild(kind: Any, arrays: Any, name: str = "") -> Any:
    if kind == Guide | None:
        return _rebuild(Guide, arrays, name) if f"{name}.weights" in arrays else None
    if kind in (Tagger, Tagger | Layered):
        kind = _KINDS[arrays[f"{name}.kind"].item()]
    if is_dataclass(kind) and isinstance(kind, type):
        return kind(*(_rebuild(part, arrays, f"{name}.{key}".lstrip(".")) for key, part in _hints(kind).items()))
    if kind == tuple[Tagger, ...]:
        return tuple(_rebuild(Tagger, arrays, f"{name}.{number}") for number in range(int(arrays[name])))
    if kind == tuple[str, ...]:
        return tuple(arrays[name].tolist())
    return int(arrays[name]) if kind is int else arrays[name]
