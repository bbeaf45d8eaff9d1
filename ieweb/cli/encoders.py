"""The encoders of a command that reads files."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import Any

from tqdm import tqdm

from extraction.document import Document
from extraction.errors import Unavailable
from extraction.text import fetching, pretrained
from ieweb.cli.inputs import say


def chosen_encoders(options: Namespace, documents: Sequence[Document]) -> tuple[str, ...]:
    """As the workers do, it goes on with word features if the default encoder cannot be had."""
    if options.encoder:
        return pretrained.models_of(options.encoder)
    chosen = os.environ.get("IEWEB_ENCODER")
    encoders = pretrained.models_of(chosen or pretrained.default_encoder(options.language or _language_of(documents)))
    try:
        fetching.fetch(encoders, pretrained.store())
    except Unavailable as error:
        if chosen:
            raise
        say(f"{error} Going on with word features alone, which need many more examples.")
        return ()
    return encoders


def _language_of(documents: Sequence[Document]) -> str:
    import py3langid

    return py3langid.classify(" ".join(own.text[:300] for own in documents[:: len(documents) // 100 + 1]))[0]


def shown(steps: Iterator[float]) -> Any:
    """Runs them under a progress bar, and gives what they return."""
    with tqdm(desc="Reading", total=1, disable=None, leave=False, bar_format="{l_bar}{bar}| {remaining}") as bar:
        while True:
            try:
                bar.update(next(steps) - bar.n)
            except StopIteration as end:
                return end.value
