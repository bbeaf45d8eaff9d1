"""How files are read, and how they are written."""

from collections.abc import Sequence
from typing import Any

from django import forms

from annotate.models import Project
from extraction.formats.catalogue import FORMATS, READABLE
from extraction.formats.records import OFFSET_UNITS, Options

ENCODINGS = {
    "": "UTF-8", "windows-1252": "Western (Windows-1252)", "latin-1": "Western (Latin-1)", "utf-16": "UTF-16",
    "mac-roman": "Western (Mac)", "windows-1250": "Central European (Windows-1250)",
    "windows-1251": "Cyrillic (Windows-1251)", "koi8-r": "Cyrillic (KOI8-R)", "windows-1253": "Greek (Windows-1253)",
    "windows-1254": "Turkish (Windows-1254)", "windows-1255": "Hebrew (Windows-1255)",
    "windows-1256": "Arabic (Windows-1256)", "gb18030": "Chinese (GB 18030)", "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)", "euc-kr": "Korean (EUC-KR)",
}  # fmt: skip
EXPORTS = {
    "jsonl": ("JSON Lines", "ieweb's own. Holds every annotation, and your label settings."),
    "xlsx": ("Excel", "A row for each span."),
    "csv": ("CSV", "A row for each span."),
    "conll": ("CoNLL", "Done documents as tokens with IOB2 tags."),
    "spacy": ("spaCy", "A DocBin, ready for spacy train."),
    "brat": ("brat", "A zip of standoff files, with their configuration."),
    "doccano": ("doccano", "JSON Lines for a sequence labelling project."),
    "label-studio": ("Label Studio", "JSON tasks, with suggestions as predictions."),
    "prodigy": ("Prodigy", "JSON Lines with tokens, spans and relations."),
    "pubtator": ("PubTator", "Titles and abstracts with their mentions."),
}


class ReadingForm(forms.Form):
    format = forms.ChoiceField(
        required=False, choices={"": "Tell from each file"} | {name: FORMATS[name].title for name in READABLE}
    )
    text_column = forms.CharField(required=False, max_length=500, widget=forms.Select, strip=False)
    encoding = forms.CharField(required=False, max_length=40, widget=forms.Select(choices=ENCODINGS.items()))
    offsets = forms.ChoiceField(
        required=False,
        label="Offsets count",
        choices={"": "Tell from the text"} | OFFSET_UNITS,
        help_text="Matters for other tools' spans, in text with emoji or accents.",
    )

    def options(self, project: Project) -> Options:
        return Options(**self.cleaned_data, language=project.language)

    def offer_columns(self, columns: Sequence[str]) -> None:
        names = dict.fromkeys(filter(None, [*columns, self.data.get("text_column")]))
        widget: Any = self.fields["text_column"].widget
        widget.choices = [("", "Tell from the file"), *((name, name[:60]) for name in names)]


class ExportForm(forms.Form):
    to = forms.ChoiceField(choices=[(name, title) for name, (title, _) in EXPORTS.items()], required=False)
    suggestions = forms.BooleanField(required=False)
    sheets = forms.BooleanField(required=False)
