"""The articles of Reuters-21578."""

import gzip
import html
import re
from pathlib import Path

from extraction.document import Document


def articles(data: Path) -> list[Document]:
    """Each is its body or, without one, its headline. Its id is its position."""
    texts = []
    for path in sorted((data / "reuters21578").glob("*.sgm.gz")):
        for article in re.findall(r"<TEXT.*?>(.*?)</TEXT>", gzip.decompress(path.read_bytes()).decode("latin-1"), re.S):
            part = re.search(r"<BODY>(.*)</BODY>", article, re.S) or re.search(r"<TITLE>(.*)</TITLE>", article, re.S)
            texts.append(html.unescape(part[1] if part else article).strip())
    return [Document(text, str(number)) for number, text in enumerate(texts)]
