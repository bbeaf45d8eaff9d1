"""Email: a document per message, with its subject above its body."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.utils import parsedate_to_datetime
from typing import Any

from extraction.document import MAX_ID_LENGTH, Document, check_characters, check_text
from extraction.errors import InputError, Unclear
from extraction.formats.json_values import id_of
from extraction.formats.prose import pages
from extraction.formats.records import Reading, Record, record

MAX_MESSAGE_BYTES = 200_000_000

_AS_MAILERS_MEAN = {"us-ascii": "utf-8", "unknown-8bit": "utf-8", "iso-8859-1": "cp1252", "gb2312": "gb18030"}
_POSTMARK = re.compile(rb"(\xef\xbb\xbf)?From \S* .*\d:\d\d.*\d{4}")
_HEADERS = {"subject": "title", "from": "from", "to": "to", "cc": "cc", "date": "date", "in-reply-to": "in-reply-to"}


def read_message(reading: Reading) -> Iterator[Record]:
    with reading.source.path.open("rb") as file:
        yield record(0, _document, reading, file.read(MAX_MESSAGE_BYTES + 1))


def read_mailbox(reading: Reading) -> Iterator[Record]:
    """The standard library's reader opens a mailbox for writing, and knows no line numbers."""
    first, message, previous = 0, bytearray(), b""
    with reading.source.path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_MESSAGE_BYTES), b""), start=1):
            if _POSTMARK.match(line[:1000]) and not previous.strip():
                if first:
                    yield record(first, _document, reading, _unquoted(message))
                first, message = number, bytearray()
            elif not first and line.strip():
                raise Unclear("format", 'a mailbox starts with a line of "From", the sender and the date')
            elif len(message) <= MAX_MESSAGE_BYTES:
                message += line
            previous = line
    if first:
        yield record(first, _document, reading, _unquoted(message))


def _unquoted(message: bytearray) -> bytes:
    return re.sub(rb"^>(>*From )", rb"\1", bytes(message), flags=re.MULTILINE)


def _document(reading: Reading, content: bytes) -> Document:
    if len(content) > MAX_MESSAGE_BYTES:
        raise InputError(f"the message is larger than {MAX_MESSAGE_BYTES // 10**6} MB")
    try:
        message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
        meta = {key: check_characters(str(message[name]).strip()) for name, key in _HEADERS.items() if message[name]}
        id, body = str(message["message-id"] or "").strip("<> \t"), _body(reading, message)
    except (AttributeError, IndexError, LookupError, OverflowError, RecursionError, TypeError, UnicodeError) as error:
        raise InputError(f"the message's headers or character set cannot be read ({error})") from None
    with suppress(KeyError, ValueError):
        meta["date"] = parsedate_to_datetime(meta["date"]).isoformat()
    text = "\n\n".join(filter(None, [meta.get("title"), body]))
    return Document(check_text(text), id_of(" ".join(id.split())[:MAX_ID_LENGTH]), meta)


def _body(reading: Reading, part: Any) -> str:
    """Its inline texts, in order. Of alternatives, the first that has any, which is the plainest."""
    if part.is_multipart() and not part.is_attachment():
        texts = filter(None, (_body(reading, own) for own in part.get_payload()))
        return next(texts, "") if part.get_content_subtype() == "alternative" else "\n\n".join(texts)
    if part.is_attachment() or part.get_content_type() not in ("text/plain", "text/html"):
        reading.notes["attachments passed over"] += 1
        return ""
    declared = part.get_content_charset("us-ascii")
    encoding = reading.options.encoding or _AS_MAILERS_MEAN.get(declared, declared)
    text = check_characters(part.get_payload(decode=True).decode(encoding, "surrogateescape"))
    if part.get_content_subtype() != "html":
        return text.replace("\r\n", "\n").strip()
    with suppress(InputError):  # it has only pictures
        return pages.document_of(text).text
    return ""
