"""A pattern as people read and judge it: the order of the roles, and the words between them."""

from collections.abc import Sequence
from typing import TypeVar

from extraction.document import Span

FORWARD, BACKWARD, OTHER_SPAN = ">", "<", "[…]"
LONGEST = 80  # characters; of a longer one, only the ends count
_CLOSING = tuple(",.;:!?)]’'-/")

Named = TypeVar("Named")


def wording_of(text: str, first: Span, second: Span, between: Sequence[Span], has_order: bool = True) -> str:
    """`between` are the other spans that may lie there, in order."""
    position, end, pieces = min(first.end, second.end), max(first.start, second.start), []
    for span in between:
        if position <= span.start and span.end <= end:
            pieces += [text[position : span.start], OTHER_SPAN]
            position = span.end
    words = ("".join(pieces) + text[position:end]).lower().split()
    middle = " ".join(words)
    if len(middle) > LONGEST:
        middle = " ".join([*(word[:20] for word in words[:2]), "…", *(word[-20:] for word in words[-2:])])
    return (BACKWARD if has_order and second.start < first.start else FORWARD) + middle


def parts_of(wording: str, roles: Sequence[Named]) -> tuple[Named, str, Named]:
    """The role that comes first, the words with their spaces, and the other role."""
    earlier, later = roles if wording[0] == FORWARD else roles[::-1]
    middle = wording[1:]
    before = "" if middle.startswith(_CLOSING) else " "
    return earlier, before + middle + ("" if not middle or middle.endswith(("(", "-", "/")) else " "), later
