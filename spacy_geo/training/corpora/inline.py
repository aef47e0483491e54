"""EcoHealth Alliance's Markdown, with inline `<geo id='GEONAMEID'>` and `<ignore>` tags."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...annotations import AnnotatedText, Mention

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_TAGGED = re.compile(r"<(geo|ignore)\s+id=['\"](\w*)['\"]\s*>(\s*)(.*?)(\s*)</\1>", re.DOTALL)


def read_inline(path: Path) -> Iterator[AnnotatedText]:
    for file in sorted(path.glob("*.md")) if path.is_dir() else [path]:
        source = _FRONT_MATTER.sub("", file.read_text(encoding="utf-8-sig"))
        text, position = "", 0
        mentions, zones = [], []
        for match in _TAGGED.finditer(source):
            tag, geonameid, before, name, after = match.groups()
            text += source[position : match.start()] + before
            offsets = len(text), len(text) + len(name)
            text += name + after
            position = match.end()
            if name and tag == "geo":
                mentions.append(Mention(*offsets, int(geonameid) if geonameid.isdigit() else None))
            elif name:
                zones.append(offsets)
        yield AnnotatedText(text + source[position:], tuple(mentions), tuple(zones), file.stem)
