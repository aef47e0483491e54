"""Results as flat rows, for the table formats: one a mention, or one an answer."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from .result import Result

Row = dict[str, Any]

_PLACE = ("name", "geonameid", "kind", "country", "admin1", "admin2", "lat", "lon")
_PLACE_COLUMNS = {f"place_{key}": key for key in (*_PLACE, "uncertainty_km")}
_CANDIDATE_COLUMNS = {f"candidate_{key}": key for key in _PLACE if key not in ("kind", "admin2")}
_MENTION = ("text", "start", "end", "score", "place", "place_score")
_CONTEXT = ("supplier", "main_rank", "section", "sentence")
_ARTICLE_IDS = ("pmid", "pmcid", "doi")


def tabulate(results: Iterable[Result]) -> tuple[list[str], Iterator[Row]]:
    """The columns, which the first result decides even if it has no mention, and all rows."""
    results = iter(results)
    if (first := next(results, None)) is None:
        return [], iter(())
    blank = _mention_row(first, {}, {}) if "toponyms" in first.fields else _answer_row(first)
    return list(blank), chain.from_iterable(map(to_rows, chain([first], results)))


def to_rows(result: Result) -> Iterator[Row]:
    if "toponyms" not in result.fields:
        yield _answer_row(result)
        return
    main = result.fields.get("main_places", ())
    ranks = {_identity(entry["place"]): rank for rank, entry in enumerate(main, start=1)}
    for mention in result.fields["toponyms"]:
        yield _mention_row(result, mention, ranks)


def as_text(value: Any) -> str | None:
    """A string as UTF-8 can hold it; any other value as JSON."""
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def _identity(place: Row | None) -> tuple | None:
    return tuple(place.values()) if place else None


def _mention_row(result: Result, mention: Row, ranks: dict[Any, int]) -> Row:
    answer = {key: mention.get(key) for key in (*_MENTION, *_CONTEXT)}
    answer["main_rank"] = ranks.get(_identity(answer["place"]))
    return result.join(_flatten(answer), {key: result.ids.get(key) for key in _ARTICLE_IDS})


def _answer_row(result: Result) -> Row:
    return result.join(_flatten(result.fields), {})


def _flatten(answer: Row) -> Row:
    row: Row = {}
    for key, value in answer.items():
        if key == "place":
            row |= _spread(value, _PLACE_COLUMNS)
        elif key == "candidates":
            best = value[0] if value else {}
            row |= _spread(best.get("place"), _CANDIDATE_COLUMNS)
            row["candidate_score"] = best.get("score")
        else:
            row[key] = value
    return row


def _spread(place: Row | None, columns: dict[str, str]) -> Row:
    return {column: place[key] if place else None for column, key in columns.items()}
