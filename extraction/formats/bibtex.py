"""BibTeX entries' fields, as plain text."""

import codecs
import re
from collections.abc import Iterator

import latexcodec  # noqa: F401 - registers the codec
from pybtex.database import Person
from pybtex.database.input.bibtex import Parser
from pybtex.errors import capture
from pybtex.exceptions import PybtexError

from extraction.document import check_characters
from extraction.errors import InputError
from extraction.formats.records import Reading


def read_fields(reading: Reading) -> Iterator[tuple[str, str]]:
    """Names in lower case, with values. Each author and editor comes alone."""
    source = check_characters(reading.whole())
    try:
        with capture() as errors:
            entries = Parser().parse_string(source).entries
    except (PybtexError, RecursionError) as error:
        raise InputError(f"it is not BibTeX ({str(error)[:100]})") from None
    if not entries:
        raise InputError("it has no BibTeX entry")
    reading.notes["faults in BibTeX passed over, such as a macro that another file defines"] += len(errors)
    for entry in entries.values():
        people = ((role, name_of(own)) for role, listed in entry.persons.items() for own in listed)
        yield from ((name.lower(), plain(value)) for name, value in (*entry.fields.items(), *people))


def name_of(person: Person) -> str:
    return " ".join([*person.first_names, *person.middle_names, *person.prelast_names, *person.last_names])


def plain(latex: str) -> str:
    try:
        latex = codecs.decode(latex.encode(), "latex+utf8") if "\\" in latex else latex
    except ValueError:
        return ""
    return " ".join(re.sub(r"\\[A-Za-z]+|[{}\\]", "", latex).replace("~", " ").replace("--", "-").split())
