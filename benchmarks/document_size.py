"""How the time and memory of `spacy-geo places` grow with the size of one document.

python benchmarks/document_size.py ARTICLES [CHARACTERS]

The document is the articles' text, joined and cut to CHARACTERS (10 million) and to a tenth of it.
"""

import os
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from spacy_geo.readers.inputs import read_inputs
from spacy_geo.readers.record import Columns, Record


def measure(text: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes of a fresh process, on Linux."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "document.txt")
        path.write_text(text, "utf-8")
        command = [sys.executable, "-m", "spacy_geo", "places", str(path), "--workers", "0"]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"spacy-geo failed on {len(text):,} characters")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(articles: str, characters: str = "10000000") -> None:
    size = int(characters)
    texts = (r.text for r in read_inputs([articles], Columns()) if isinstance(r, Record))
    parts, total = [], 0
    for text in cycle(texts):
        parts.append(text)
        if (total := total + len(text)) >= size:
            break
    # The tenth is drawn evenly from the whole, so that both have as many names to a character.
    whole = "\n\n".join(parts)[:size]
    tenth = "".join(whole[start : start + 10_000] for start in range(0, size, 100_000))
    start_s, start_mb = measure("Rabies persists in Tanzania.")
    print(f"start-up: {start_s:.1f} s, {start_mb:.0f} MB")
    costs = []
    for text in (tenth, whole):
        seconds, megabytes = measure(text)
        costs.append((seconds - start_s, megabytes - start_mb))
        print(f"{len(text):,} characters: {costs[-1][0]:.1f} s and {costs[-1][1]:.0f} MB more")
    print(f"ratio: time {costs[1][0] / costs[0][0]:.1f}, memory {costs[1][1] / costs[0][1]:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
