"""GBSeq XML, and INSDSeq XML, which is the same under another prefix."""

from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from ...readers.record import UnknownFormat
from . import Row, sequence_row


def read_gbseq(file: BinaryIO) -> Iterator[Row]:
    """No DTD is loaded and no entity is expanded, so nothing but the file itself is read."""
    records = etree.iterparse(
        file,
        tag=("{*}GBSeq", "{*}INSDSeq"),
        resolve_entities=False,
        remove_comments=True,
        huge_tree=True,  # a chromosome is one text node
    )
    count = 0
    try:
        for _, record in records:
            count += 1
            yield _parse(record, "{*}" + etree.QName(record).localname.removesuffix("Seq"))
            record.clear()
    except etree.XMLSyntaxError as error:
        raise ValueError(f"broken XML after {count} records: {error.msg}") from error
    if not count:
        raise UnknownFormat("this XML holds no GBSeq or INSDSeq record")


def _parse(record: etree._Element, prefix: str) -> Row:
    def text(parent: etree._Element, tag: str) -> str:
        return " ".join(parent.findtext(prefix + tag, "").split())

    features = record.iter(f"{prefix}Feature")
    source = next((f for f in features if text(f, "Feature_key") == "source"), None)
    qualifiers = () if source is None else source.iter(f"{prefix}Qualifier")
    return sequence_row(
        text(record, "Seq_primary-accession") or text(record, "Seq_locus"),
        text(record, "Seq_definition"),
        [(text(q, "Qualifier_name"), text(q, "Qualifier_value") or "yes") for q in qualifiers],
        [
            (text(cited, "Reference_pubmed"), text(cited, "Reference_title"))
            for cited in record.iter(f"{prefix}Reference")
        ],
    )
