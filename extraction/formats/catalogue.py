"""Every format, by name. A reader or writer is imported when it is first used, so that commands start quickly."""

from importlib import import_module
from typing import Any, NamedTuple


class Format(NamedTuple):
    title: str
    endings: str = ""  # the first is the one that it is written with
    reader: str = ""
    writer: str = ""


_JSON = ".jsonl .ndjson .json"

FORMATS = {
    "jsonl": Format("JSON Lines or JSON", _JSON, "labelled.native.read", "labelled.native_writer.write"),
    "text": Format("Text: a document per file", ".txt .text", "prose.text.read_whole"),
    "lines": Format("Text: a document per line", "", "prose.text.read_lines"),
    "paragraphs": Format("Text: a document per paragraph", "", "prose.text.read_paragraphs"),
    "markdown": Format("Markdown", ".md .markdown", "prose.pages.read_markdown"),
    "html": Format("HTML", ".html .htm .xhtml", "prose.pages.read_html"),
    "pdf": Format("PDF", ".pdf", "prose.pdf.read"),
    "docx": Format("Word", ".docx", "prose.word.read"),
    "eml": Format("Email", ".eml", "prose.mail.read_message"),
    "mbox": Format("Mailbox", ".mbox .mbx", "prose.mail.read_mailbox"),
    "medline": Format("MEDLINE", ".nbib .medline", "prose.citations.read_medline"),
    "ris": Format("RIS", ".ris", "prose.citations.read_ris"),
    "csv": Format("CSV or TSV", ".csv .tsv .tab", "prose.rows.read", "labelled.span_table.write_csv"),
    "xlsx": Format("Excel", ".xlsx .xlsm .xls .ods", "prose.rows.read", "labelled.span_table.write_xlsx"),
    "conll": Format("CoNLL", ".conll .iob .iob2 .bio", "labelled.conll.read", "labelled.conll.write"),
    "conllu": Format("CoNLL-U", ".conllu", "labelled.treebanks.read_conllu"),
    "conll-2012": Format("CoNLL-2012", ".conll", "labelled.treebanks.read_coreference"),
    "tokens": Format("JSON with tokens and tags", _JSON, "labelled.tagged_tokens.read"),
    "inline": Format("Inline tags", ".xml .sgm .sgml .tml", "labelled.inline.read"),
    "inline-lines": Format("Inline tags: a document per line", "", "labelled.inline.read_lines"),
    "brat": Format("brat", ".zip .ann", "labelled.brat.read", "labelled.brat_writer.write"),
    "doccano": Format("doccano", _JSON, "labelled.doccano.read", "labelled.doccano.write"),
    "label-studio": Format(
        "Label Studio", ".json .jsonl", "labelled.label_studio.read", "labelled.label_studio_writer.write"
    ),
    "prodigy": Format("Prodigy", _JSON, "labelled.prodigy.read", "labelled.prodigy.write"),
    "pubtator": Format("PubTator", ".pubtator", "labelled.pubtator.read", "labelled.pubtator.write"),
    "spacy": Format("spaCy DocBin", ".spacy", "", "labelled.docbin.write"),
}
ALIASES = {"json": "jsonl", "tsv": "csv", "email": "eml", "docbin": "spacy", "txt": "text", "md": "markdown"}
READABLE = [name for name, format in FORMATS.items() if format.reader]
WRITABLE = [name for name, format in FORMATS.items() if format.writer]


def format_called(name: str) -> str:
    return ALIASES.get(name.lower(), name.lower())


def told_by(ending: str) -> str:
    return next((name for name, format in FORMATS.items() if ending in format.endings.split()), "")


def loaded(function: str) -> Any:
    module, _, name = function.rpartition(".")
    return getattr(import_module(f"extraction.formats.{module}"), name)
