"""The kinds of tagger, as people see them."""

from typing import NamedTuple

from extraction.text.pretrained import AS_TAGGER


class Method(NamedTuple):
    title: str
    suits: str
    takes_encoders: bool = False
    takes_entries: bool = False  # learns from the words of dictionaries' terms


DEFAULT = "crf"
METHODS = {
    "crf": Method("Conditional random field", "Most text. Repeats of a word and aligned cells help each other.", True),
    "chain": Method("CRF, chain alone", "Text in which one word often has several labels.", True),
    "semi-crf": Method("Semi-Markov CRF", "Fields with a typical length or form, or near a dictionary's.", False, True),
    "hmm": Method(
        "Hidden Markov model", "Fields in a usual order, with raw text or a table to learn from.", False, True
    ),
    "memm": Method("Maximum-entropy Markov model", "Many labels, where each follows from the words near it."),
    "window": Method("Sliding window", "Short fields that stand alone in long text."),
    "boundaries": Method(
        "Boosted boundaries", "Fields with telling words around them. Its patterns can be read.", True
    ),
}


def encoders_for(method: str, models: tuple[str, ...]) -> tuple[str, ...]:
    """Those of an encoder's models that it uses."""
    return tuple(own for own in models if own.endswith(AS_TAGGER)) if method == "boundaries" else models
