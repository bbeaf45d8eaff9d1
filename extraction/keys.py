"""Words and features are known by 64-bit hashes, so that no Python string is made for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from extraction.kernels import Index, Ints, Keys, helper, kernel, prefetch

ABSENT = -1
EMPTY_KEY = np.uint64(0x243F6A8885A308D3)  # the hash of nothing
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@helper
def mix(key: np.uint64, value: int | np.uint64) -> np.uint64:
    """Extend a hash. Saved models hold the results, so a change here needs a new model format."""
    product = (key + np.uint64(value)) * _MULTIPLIER
    return product ^ (product >> np.uint64(29))


@helper
def _home(key: np.uint64, slots: Ints) -> Index:
    return np.int64(key >> np.uint64(32)) & (len(slots) - 1)


@helper
def _slot_of(key: np.uint64, keys: Keys, slots: Ints) -> Index:
    slot = _home(key, slots)
    while slots[slot] != ABSENT and keys[slots[slot]] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Distinct keys, numbered in order of arrival."""

    keys: Keys

    @classmethod
    def empty(cls) -> "Vocabulary":
        return cls(np.empty(0, np.uint64))

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def slots(self) -> Ints:
        """An open-addressing table of positions in `keys`."""
        return _hash_table(self.keys, len(self.keys), len(self.keys))

    def find(self, keys: Keys) -> Ints:
        """Each key's number, or ABSENT."""
        return find(keys.ravel(), self.keys, self.slots).reshape(keys.shape)

    def extended(self, blocks: Iterable[Keys], size: int) -> tuple["Vocabulary", Ints]:
        """This vocabulary followed by the new ones among `size` keys, and each of those keys' numbers."""
        keys, numbers = np.empty(len(self) + size, np.uint64), np.empty(size, np.int32)
        keys[: len(self)] = self.keys
        count, done, slots = len(self), 0, np.empty(0, np.int32)
        for block in blocks:
            if 2 * (count + block.size) > len(slots):
                slots = _hash_table(keys, count, count + block.size)
            count = _add(block.ravel(), keys, count, slots, numbers[done:])
            done += block.size
        return Vocabulary(keys[:count].copy()), numbers


@kernel
def _hash_table(keys: Keys, count: int, capacity: int) -> Ints:
    size = 64
    while size < 4 * capacity:
        size *= 2
    slots = np.full(size, ABSENT, np.int32)
    for position in range(count):
        slots[_slot_of(keys[position], keys, slots)] = position
    return slots


@kernel
def find(wanted: Keys, keys: Keys, slots: Ints) -> Ints:
    numbers = np.empty(len(wanted), np.int32)
    for i in range(len(wanted)):  # with no branch in it, this loop waits for many cache misses at once
        numbers[i] = slots[_home(wanted[i], slots)]
    for i in range(len(wanted)):
        prefetch(keys, numbers[min(i + 64, len(wanted) - 1)])
        if numbers[i] != ABSENT and keys[numbers[i]] != wanted[i]:
            numbers[i] = slots[_slot_of(wanted[i], keys, slots)]
    return numbers


@kernel
def _add(arriving: Keys, keys: Keys, count: int, slots: Ints, numbers: Ints) -> int:
    for i in range(len(arriving)):
        prefetch(slots, _home(arriving[min(i + 32, len(arriving) - 1)], slots))
        slot = _slot_of(arriving[i], keys, slots)
        if slots[slot] == ABSENT:
            slots[slot], keys[count] = count, arriving[i]
            count += 1
        numbers[i] = slots[slot]
    return count
