"""The XML of the LGL and GeoWebNews corpora."""

import logging
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ...annotations import AnnotatedText, Mention

logger = logging.getLogger("spacy_geo")

# GeoWebNews also marks common nouns and names that only look like places.
_NOT_TOPONYMS = {"Non_Toponym", "Literal_Expression", "Non_Lit_Expression", "Homonym", "Language"}


def read_news_xml(path: Path) -> Iterator[AnnotatedText]:
    try:
        articles = ElementTree.parse(path).getroot().findall("article")
    except ElementTree.ParseError as error:
        raise ValueError(f"{path}: {error}") from error
    for number, article in enumerate(articles):
        key = article.get("docid") or article.get("file") or str(number)
        text = article.findtext("text", "")
        mentions = {}
        for toponym in article.iter("toponym"):
            if toponym.findtext("type") in _NOT_TOPONYMS:
                continue
            name = toponym.findtext("phrase") or toponym.findtext("extractedName", "")
            start, end = int(toponym.findtext("start", "0")), int(toponym.findtext("end", "0"))
            if name.strip() and text[start:end] == name:
                start, end = end - len(name.lstrip()), start + len(name.rstrip())
                mentions[start, end] = _parse_mention(start, end, toponym)
            else:
                logger.warning("%s, article %s: left out %r, not at its offsets", path, key, name)
        yield AnnotatedText(text, tuple(mentions[span] for span in sorted(mentions)), id=key)


def _parse_mention(start: int, end: int, toponym: ElementTree.Element) -> Mention:
    if (entry := toponym.find("gaztag")) is not None:
        geonameid, lat, lon = entry.get("geonameid"), entry.findtext("lat"), entry.findtext("lon")
    else:
        geonameid, lat, lon = map(toponym.findtext, ("geonamesID", "latitude", "longitude"))
    point = (float(lat), float(lon)) if lat and lon else None
    return Mention(start, end, int(geonameid) if geonameid else None, point)
