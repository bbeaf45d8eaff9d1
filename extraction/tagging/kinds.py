"""What the pretrained tagger finds, and the labels that probably mean the same."""

from collections.abc import Iterable

from extraction.document import normalised

KINDS = {"PER": "people", "ORG": "organisations", "LOC": "places"}
FEW_SPANS = 30  # a label that has fewer, and no kind, learns from its dictionary too
_NAMES = {
    "PER": "per pers person persons people peop personname",
    "ORG": "org orgs organisation organisations organization organizations company companies firm firms corporation",
    "LOC": "loc location locations place places gpe",
}


def kind_of(label: str) -> str:
    """What a label's name suggests, or nothing."""
    name = "".join(filter(str.isalpha, normalised(label)))
    return next((kind for kind, names in _NAMES.items() if name in names.split()), "")


def kinds_of(labels: Iterable[str]) -> dict[str, str]:
    return {label: kind for label in labels if (kind := kind_of(label))}
