"""XML files of any number of articles, parsed one article at a time."""

import html
from collections.abc import Callable, Iterator
from typing import IO

from lxml import etree

from .bioc import parse_bioc_xml
from .jats import parse_jats
from .pubmed import parse_pubmed
from .record import MAX_BYTES, MAX_NODES, TOO_LONG, Columns, Problem, Record, UnknownFormat

MAX_DEPTH = 256  # libxml2's own
_MAX_ENTITY = 100  # characters
_Parser = Callable[[etree._Element, str, Columns], Record | Problem]
_FORMATS: dict[str, tuple[_Parser, set[str]]] = {  # by an article's tag, with its likely children
    "article": (parse_jats, {"front", "body"}),
    "PubmedArticle": (parse_pubmed, {"MedlineCitation"}),
    "PubmedBookArticle": (parse_pubmed, {"BookDocument"}),
    "document": (parse_bioc_xml, {"passage", "infon"}),
}


def read_xml(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record | Problem]:
    """The articles' tags tell the format."""
    number = 0
    try:
        for element in _articles(file):
            parse, children = _FORMATS[element.tag]
            is_known = any(child.tag in children for child in element)
            if not is_known and not number:
                break
            number += 1
            yield parse(element, name if number == 1 else f"{name}:{number}", columns)
    except etree.XMLSyntaxError as error:
        cause = error.msg or "it is empty"
        if "depth in document" in cause:
            raise ValueError(f"nested deeper than the limit of {MAX_DEPTH} elements") from error
        if "XML_PARSE_HUGE" in cause:
            raise ValueError("text between two tags is past the limit of 10 MB") from error
        raise ValueError(f"broken XML: {cause}") from error
    if not number:
        raise UnknownFormat("this XML holds no JATS, PubMed or BioC article")


def _articles(file: IO[bytes]) -> Iterator[etree._Element]:
    """The parser loads no DTD and expands no entity, so nothing but the file itself is read."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{tag}" for tag in _FORMATS],
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    size = tags = 0
    while chunk := file.read(1 << 16):
        size += len(chunk)
        tags += sum(map(chunk.count, (b"<", b"=", b"&"))) - chunk.count(b"</")
        if size > MAX_BYTES:
            raise ValueError(TOO_LONG)
        if tags > MAX_NODES:
            raise ValueError(f"more than the limit of {MAX_NODES:,} XML tags in one document")
        fault = None
        try:
            parser.feed(chunk)
        except etree.XMLSyntaxError as error:
            fault = error  # the articles before it are whole
        for _, element in parser.read_events():
            yield _simplify(element)
            element.clear()
            for done in (element, *element.iterancestors()):
                while done.getprevious() is not None:
                    del done.getparent()[0]
            size = tags = 0
        if fault:
            raise fault
    parser.close()


def _simplify(article: etree._Element) -> etree._Element:
    """Drop namespaces. Spell out HTML's entities, which JATS shares, and the file's short ones."""
    if entities := list(article.iter(etree.Entity)):
        dtd = article.getroottree().docinfo.internalDTD
        own = {entity.name: entity.content or "" for entity in dtd.entities()} if dtd else {}
        for entity in entities:
            text = own.get(entity.name, "")
            spelled = etree.Element("entity")
            spelled.text = html.unescape(text if 0 < len(text) <= _MAX_ENTITY else entity.text)
            spelled.tail = entity.tail
            entity.getparent().replace(entity, spelled)
    for element in article.iter(etree.Element):
        if element.tag[0] == "{":
            element.tag = element.tag.rpartition("}")[2]
    return article
