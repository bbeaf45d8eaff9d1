"""Commands that train and run a tagger."""

import os
from argparse import Namespace
from collections.abc import Sequence
from itertools import tee
from pathlib import Path

from tqdm import tqdm

from extraction.document import Document
from extraction.errors import InputError, NotEnoughLabels, Unavailable
from extraction.formats.losses import Writing
from extraction.scoring import held_out
from extraction.tagging import model_file, reading
from extraction.tagging.kinds import kinds_of
from extraction.tagging.model import Model, Recipe
from extraction.text import fetching, pretrained, vectors
from ieweb.cli.inputs import Inputs, say
from ieweb.cli.outputs import output, write_documents


def train(options: Namespace, inputs: Inputs) -> None:
    pretrained.models_of(options.encoder)  # a wrong name is refused before the files are read
    documents = inputs.documents(options.files)
    if not (labels := sorted({span.label for document in documents for span in document.spans})):
        raise NotEnoughLabels
    encoders = _encoders(options, documents)
    with tqdm(desc="Reading", total=1, disable=None, leave=False, bar_format="{l_bar}{bar}| {remaining}") as bar:
        for share in vectors.read(encoders, reading.to_learn(documents)) if encoders else ():
            bar.update(share - bar.n)
    model = held_out.train(documents, Recipe(options.model, encoders, kinds_of(labels)))
    with output(options.output) as file:
        file.write(model_file.to_bytes(model))
    say(f"Trained on {len(documents):,} documents, with the labels {', '.join(model.scheme.labels)}.")


def _encoders(options: Namespace, documents: Sequence[Document]) -> tuple[str, ...]:
    """As the workers do, it goes on with word features if the default encoder cannot be had."""
    if options.encoder or options.model != "crf":
        return pretrained.models_of(options.encoder)
    chosen = os.environ.get("IEWEB_ENCODER")
    encoders = pretrained.models_of(chosen or pretrained.default_encoder(options.language or _language_of(documents)))
    try:
        fetching.fetch(encoders, pretrained.store())
    except Unavailable as error:
        if chosen:
            raise
        say(f"{error} Training on word features alone, which need many more labels.")
        return ()
    return encoders


def _language_of(documents: Sequence[Document]) -> str:
    import py3langid

    return py3langid.classify(" ".join(own.text[:300] for own in documents[:: len(documents) // 100 + 1]))[0]


def fetch(options: Namespace, inputs: Inputs) -> None:
    folder = Path(options.folder) if options.folder else pretrained.store()
    for encoder in options.encoder or pretrained.BUNDLES:
        fetching.fetch(pretrained.models_of(encoder), folder)
        say(f"The encoder {encoder} is in {folder}.")


def tag(options: Namespace, inputs: Inputs) -> None:
    with inputs.source(options.model).path.open("rb") as file:
        try:
            model = model_file.load(file, Model)
        except InputError as error:
            raise InputError(f"{options.model}: {error}") from None
    documents, copies = tee(found.document for found in inputs.stream(options.files))
    found = zip(documents, model.tag_all(copy.text for copy in copies), strict=True)
    tagged = (
        Document(own.text, own.id, own.meta, suggestions=spans, page_starts=own.page_starts, elements=own.elements)
        for own, spans in found
    )
    write_documents(options.output, tagged, "jsonl", Writing())
