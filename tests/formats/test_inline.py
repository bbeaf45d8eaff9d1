import pytest

from tests.formats.files import read
from tests.marked import quoted


def found(content, name="a.txt", **options):
    return [(own.text, quoted(own.text, own.spans)) for own in read(content, name, **options).only_good()]


def test_tags_need_not_be_xml():
    content = "<7.ada@x.org>\n<sentence>R&D with <who> Ada <org>Lee</who> &amp; Co</sentence></org> <at noon>"

    assert found(content) == [
        ("<7.ada@x.org>\nR&D with  Ada Lee & Co <at noon>", [("Ada Lee", "who"), ("Lee & Co", "org")])
    ]


@pytest.mark.parametrize(
    "content",
    [
        "<x>1</x> <y>2</y>\n<x>3</x> <y>4</y>\n",
        "<NEXT>\n<x>1</x>\n<y>2</y>\n\n<NEXT>\n<x>3</x>\n<y>4</y>\n",
        '<?xml version="1.0"?>\n<all>\n <one><x>1</x> <y>2</y></one>\n <one><x>3</x> <y>4</y></one>\n</all>',
        '<ITEM n="1">\n<x>1</x>\n<y>2</y>\n</ITEM>\n<ITEM n="2">\n<x>3</x>\n<y>4</y>\n</ITEM>',
    ],
    ids=["a line each", "a marker", "a root", "many roots"],
)
def test_documents_are_told_apart(content):
    assert [spans for _, spans in found(content)] == [[("1", "x"), ("2", "y")], [("3", "x"), ("4", "y")]]


def test_running_text_is_one_document_unless_lines_are_asked_for():
    content = "<org>Velora</org> grew.\nSo did <org>Norvik</org>.\n"

    assert (len(found(content)), len(found(content, format="inline-lines"))) == (1, 2)


def test_comments_go_and_cdata_stays_text():
    assert found("<!-- a\n<x> -->Is <x><![CDATA[1 <y> &amp;]]></x>", "a.xml") == [
        ("Is 1 <y> &amp;", [("1 <y> &amp;", "x")])
    ]


def test_attributes_are_kept():
    document = read('<doc id="n1" date="2024">\nOn <time value="2024-03">March</time>\n</doc>', "a.xml").one

    assert (document.id, document.meta, document.spans[0].attributes) == ("n1", {"date": "2024"}, {"value": "2024-03"})


def test_an_unclosed_tag_costs_its_document():
    documents, [problem], _ = read("<x>1</x>\n<x>2\n<x>3</x>", format="inline-lines")

    assert (len(documents), problem.line, problem.cause) == (2, 2, "<x> is never closed")
