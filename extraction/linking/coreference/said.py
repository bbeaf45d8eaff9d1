"""What a person has said about one document's chains."""

from dataclasses import dataclass

Mention = tuple[int, int]  # start and end


@dataclass(frozen=True)
class Said:
    """Mentions of one chain are together, and those of different chains apart. A chain of one is left alone."""

    chains: tuple[tuple[Mention, ...], ...] = ()
    is_complete: bool = False  # every other mention stands alone
