"""What is matched, and what people have said about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extraction.linking.matching.partition import Partition

Pair = tuple[int, int]  # positions among the items


class Item(NamedTuple):
    """A spelling found in documents, or a row of a table. Two rows of one table are never one entity."""

    name: str  # a row's main cell
    count: int = 1  # type: ignore[assignment]
    context: Sequence[str] = ()  # words seen near its mentions
    fields: Mapping[str, str] = {}  # a row's cells by column, without its id
    table: str = ""


@dataclass(frozen=True)
class Verdicts:
    """Each list is in order of time. Between the two, `different` wins: use `Verdicts.of` to let the later win."""

    same: Sequence[Pair] = ()
    different: Sequence[Pair] = ()
    hinted: Sequence[Pair] = ()  # joined by coreference in some document: evidence, which does not bind

    @staticmethod
    def of(said: Sequence[tuple[int, int, bool]], hinted: Sequence[Pair] = ()) -> "Verdicts":
        """From pairs and whether they are one, oldest first. Drops those that later ones contradict."""
        partition = Partition()
        kept = [(a, b, is_one) for a, b, is_one in said[::-1] if (partition.join if is_one else partition.part)(a, b)]
        same, different = ([(a, b) for a, b, is_one in kept[::-1] if is_one == wanted] for wanted in (True, False))
        return Verdicts(same, different, hinted)
