"""Commands that train and run a tagger."""

from argparse import Namespace
from itertools import tee
from pathlib import Path

from extraction.document import Document
from extraction.errors import InputError
from extraction.formats.losses import Writing
from extraction.tagging import model_file, tagger
from extraction.text import pretrained
from ieweb.cli.inputs import Inputs, say
from ieweb.cli.outputs import output, write_documents


def train(options: Namespace, inputs: Inputs) -> None:
    documents = inputs.documents(options.files)
    model = tagger.train(documents, options.model, options.encoder)
    with output(options.output) as file:
        model_file.save(model, file)
    say(f"Trained on {len(documents):,} documents, with the labels {', '.join(model.scheme.labels)}.")


def fetch(options: Namespace, inputs: Inputs) -> None:
    folder = Path(options.folder) if options.folder else pretrained.store()
    for model in (
        model for encoder in options.encoder or pretrained.BUNDLES for model in pretrained.models_of(encoder)
    ):
        pretrained.fetch(model, folder)
        say(f"{model} is in {folder}.")


def tag(options: Namespace, inputs: Inputs) -> None:
    with inputs.source(options.model).path.open("rb") as file:
        try:
            model = model_file.load(file)
        except InputError as error:
            raise InputError(f"{options.model}: {error}") from None
    documents, copies = tee(found.document for found in inputs.stream(options.files))
    found = zip(documents, tagger.tag(model, (copy.text for copy in copies)), strict=True)
    tagged = (
        Document(own.text, own.id, own.meta, suggestions=spans, page_starts=own.page_starts, elements=own.elements)
        for own, spans in found
    )
    write_documents(options.output, tagged, "jsonl", Writing())
