"""Passages' vectors, from the cache or else from the encoder, in a byte for each number."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.batches import in_batches
from extraction.kernels import Floats
from extraction.text.pretrained import encoder_called
from extraction.text.vector_cache import vector_cache

STEP = 8_000  # characters that the English encoders read in about a second
_AT_A_TIME = 60_000  # characters; more make for batches of more even lengths


class Packed(NamedTuple):
    """A passage's vectors are `lowest + unit * steps`."""

    lowest: Floats  # (dimensions,)
    unit: Floats  # (dimensions,)
    steps: NDArray[np.uint8]  # (tokens, dimensions)

    @classmethod
    def of(cls, content: bytes, dimensions: int) -> "Packed":
        lowest, unit = np.frombuffer(content, np.float16, 2 * dimensions).reshape(2, -1).astype(np.float32)
        return cls(lowest, unit, np.frombuffer(content, np.uint8, offset=4 * dimensions).reshape(-1, dimensions))

    def unpacked(self) -> Floats:
        return self.lowest + self.unit * self.steps


def _packed(vectors: Floats) -> bytes:
    scale = np.array([vectors.min(axis=0), np.ptp(vectors, axis=0) / 255 + 1e-4], np.float16)
    steps = np.rint((vectors - scale[0]) / scale[1]).clip(0, 255)
    return scale.tobytes() + steps.astype(np.uint8).tobytes()


def _keys(model: str, passages: Sequence[str]) -> list[bytes]:
    fingerprint = encoder_called(model).fingerprint.encode()
    return [blake2b(text.encode(errors="surrogatepass"), digest_size=16, key=fingerprint).digest() for text in passages]


def vectors_of(model: str, passages: Sequence[str]) -> Iterator[Packed]:
    encoder = encoder_called(model)
    for group in in_batches(passages, len, _AT_A_TIME):
        found = vector_cache().get(keys := _keys(model, group))
        if new := {key: text for key, text in zip(keys, group, strict=True) if key not in found}:
            made = dict(zip(new, map(_packed, encoder.vectors(list(new.values()))), strict=True))
            vector_cache().add(made)
            found |= made
        yield from (Packed.of(found[key], encoder.dimensions) for key in keys)


def are_read(models: Sequence[str], passages: Sequence[str]) -> list[bool]:
    """Whether each would cost these models nothing."""
    keys = zip(passages, *(_keys(model, passages) for model in models), strict=True)
    return [all(map(vector_cache().has, own)) for _, *own in keys]


def keep(models: Sequence[str], passages: Sequence[str]) -> None:
    """They then outlast what is only used."""
    for model in models:
        vector_cache().keep(_keys(model, passages))


def handed_out(models: Sequence[str], passages: Sequence[str]) -> bytes:
    """What the cache has of them, for another machine's to `take_in`."""
    found = vector_cache().get([key for model in models for key in _keys(model, passages)])
    np.savez(
        file := BytesIO(), allow_pickle=False, **{key.hex(): np.frombuffer(own, np.uint8) for key, own in found.items()}
    )
    return file.getvalue()


def take_in(content: bytes) -> None:
    if content:
        vector_cache().add(
            found := {bytes.fromhex(key): own.tobytes() for key, own in np.load(BytesIO(content)).items()}
        )
        vector_cache().keep(list(found))


def unread(models: Sequence[str], passages: Sequence[str]) -> list[str]:
    """The short ones first, as batches of even lengths are read fastest."""
    found = (text for text, is_read in zip(passages, are_read(models, passages), strict=True) if not is_read)
    return sorted(found, key=lambda text: min(len(text), 500))


def read(models: Sequence[str], passages: Sequence[str], *, is_kept: bool = True) -> Iterator[float]:
    """Fills the cache in short steps, and yields the share that is done."""
    keep(models, passages if is_kept else ())
    waiting = unread(models, passages)
    done, total = 0, sum(map(len, waiting))
    for group in in_batches(waiting, len, STEP):
        for model in models:
            list(vectors_of(model, group))
        keep(models, group if is_kept else ())
        yield (done := done + sum(map(len, group))) / total
