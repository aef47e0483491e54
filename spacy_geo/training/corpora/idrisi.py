"""IDRISI's JSON Lines: tweets about disasters, with the offsets of their `location_mentions`."""

import json
from collections.abc import Iterator
from pathlib import Path

from ...annotations import AnnotatedText, Mention


def read_idrisi(path: Path) -> Iterator[AnnotatedText]:
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            try:
                tweet = json.loads(line)
                spans = {(m["start_offset"], m["end_offset"]) for m in tweet["location_mentions"]}
                text = tweet["text"]
                # The offsets of an emoji flag count its UTF-16 units, and can pass the text's end.
                mentions = tuple(
                    Mention(start, min(end, len(text))) for start, end in sorted(spans)
                )
                yield AnnotatedText(text, mentions, id=str(tweet["tweet_id"]))
            except (ValueError, KeyError, TypeError) as error:
                raise ValueError(f"{path}, line {number}: no IDRISI tweet ({error!r})") from error
