"""The page of `locate --explain`: each post with its words' weights and its attention."""

from collections.abc import Iterable
from html import escape
from typing import BinaryIO

from .result import Result

_HEAD = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Why these places?</title>
<style>body{font-family:sans-serif;max-width:60em;margin:2em auto;padding:0 1em}
section{border-top:1px solid #ccc;margin-top:1.5em}h2{font-size:.9em;color:#555}</style>
<h1>Why these places?</h1>
<p>Orange words speak for the place, and blue ones against it. In a heat map, a row shows which
words one word attends to. Point at a word or a cell for its value.</p>
"""


def write_heat_maps(results: Iterable[Result], file: BinaryIO) -> None:
    from ..pipeline.explanation import Explanation

    file.write(_HEAD.encode())
    for result in results:
        fields = result.fields
        if fields["explanation"]:
            body = Explanation.from_dict(fields["explanation"]).to_html()
            if fields["place"] is None:
                body = f"<p>No place reaches the threshold. The best city is:</p>{body}"
        else:
            body = f"<p>{escape(fields['not_explained'])}</p>"
        section = f"<section><h2>{escape(str(result.id))}</h2>{body}</section>\n"
        file.write(section.encode("utf-8", "replace"))
    file.write(b"</html>\n")
