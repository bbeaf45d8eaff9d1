"""Commands that train and run a tagger."""

from argparse import Namespace
from itertools import tee

from extraction.document import Document
from extraction.errors import InputError
from extraction.tagging import model_file, tagger
from ieweb.cli.streams import Inputs, opened, output, say, write_documents
from ieweb.runtime import check_encoder


def train(options: Namespace) -> int:
    check_encoder(options.encoder)
    inputs = Inputs()
    documents = inputs.documents(options.files, options.format)
    model = tagger.train(documents, options.model)
    with output(options.output) as file:
        model_file.save(model, file)
    say(f"Trained on {len(documents):,} documents, with the labels {', '.join(model.scheme.labels)}.")
    return inputs.exit_code


def tag(options: Namespace) -> int:
    with opened(options.model) as file:
        try:
            model = model_file.load(file)
        except InputError as error:
            raise InputError(f"{options.model}: {error}") from None
    inputs = Inputs()
    documents, copies = tee(inputs.texts(options.files, options.format))
    found = zip(documents, tagger.tag(model, (copy.text for copy in copies)), strict=True)
    tagged = (Document(document.text, document.id, document.meta, suggestions=spans) for document, spans in found)
    write_documents(options.output, tagged, "jsonl")
    return inputs.exit_code
