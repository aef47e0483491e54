"""Start-up, speed-up and peak memory of the commands, as the table of docs/scale.md.

python benchmarks/scale.py ARTICLES POSTS [--only start|speed|memory]

ARTICLES is a folder with one article a file, and POSTS a JSON Lines file. Run it on an idle Linux
machine, in an install without torch.
"""

import argparse
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

COMMAND = [sys.executable, "-m", "spacy_geo"]
PMC_MILLIONS = 10


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float  # each process's peak, summed


def first_result_seconds(command: str) -> float:
    start = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, command, "-"], **pipes) as process:
        process.stdin.write(b"Cholera was confirmed in Lusaka, Zambia.")
        process.stdin.close()
        if not process.stdout.readline():
            raise SystemExit(f"{command} gave no result")
        return time.perf_counter() - start


def measure(command: str, inputs: list[Path], workers: int, scratch: Path) -> Cost:
    options = ["-o", scratch / "out.jsonl", "--workers", str(workers)]
    start, before = time.perf_counter(), os.times()
    process = subprocess.Popen([*COMMAND, command, *inputs, *options], stderr=subprocess.PIPE)
    peaks: dict[str, int] = {}
    while True:
        peaks |= read_peaks(str(process.pid))
        with suppress(subprocess.TimeoutExpired):
            messages = process.communicate(timeout=0.2)[1]
            break
    if process.returncode:
        raise SystemExit(messages.decode())
    cpu_seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return Cost(time.perf_counter() - start, cpu_seconds, sum(peaks.values()) / 1024)


def read_peaks(pid: str) -> dict[str, int]:
    """The most kB that a process and each of its descendants has held."""
    peaks = {}
    with suppress(OSError, IndexError):  # it has just ended
        peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                peaks |= read_peaks(child)
    return peaks


def take_posts(source: Path, count: int, scratch: Path) -> tuple[list[Path], int]:
    with (gzip.open if source.suffix == ".gz" else open)(source, "rb") as file:
        lines = list(islice(file, count))
    (path := scratch / f"{count}.jsonl").write_bytes(b"".join(lines))
    return [path], len(lines)


def compare_workers(
    command: str, inputs: list[Path], count: int, scratch: Path
) -> tuple[list[str], float]:
    """The table's cells, and the core-hours for a million documents."""
    one, two = (measure(command, inputs, workers, scratch) for workers in (1, 2))
    hours = two.cpu_seconds / count * 1e6 / 3600
    return [
        f"{count / one.seconds:,.1f} ({count:,} in {one.seconds:.0f} s)",
        f"{count / two.seconds:,.1f}, or {one.seconds / two.seconds:.2f} times one",
        f"{hours:,.2f}",
    ], hours


def compare_memory(command: str, tenth: list[Path], whole: list[Path], scratch: Path) -> list[str]:
    small, large = (measure(command, inputs, 2, scratch).peak_mb for inputs in (tenth, whole))
    return [f"{small:,.0f} MB", f"{large:,.0f} MB ({large / small - 1:+.0%})"]


def describe_cost(hours: float) -> str:
    return (
        f"\nAt that rate, all of PubMed Central, taken as {PMC_MILLIONS} million such articles, "
        f"needs {hours:,.0f} core-hours:\n{hours / 8 / 24:.1f} days on 8 cores, or "
        f"{hours / 200:.1f} hours on 200."
    )


def show(titles: list[str], places: list[str], locate: list[str]) -> None:
    for row in zip(titles, places, locate, strict=True):
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("posts", type=Path)
    parser.add_argument("--only", choices=["start", "speed", "memory"])
    parser.add_argument("--repeat", type=int, default=2, help="passes over the articles, for speed")
    parser.add_argument("--post-count", type=int, default=100_000)
    args = parser.parse_args()
    articles = sorted(p for p in args.articles.rglob("*") if p.suffix in (".txt", ".nxml", ".xml"))
    print("| | `places`, on articles | `locate`, on posts |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        posts, post_count = take_posts(args.posts, args.post_count, scratch)
        if args.only in (None, "start"):
            times = ([first_result_seconds(c) for _ in range(5)] for c in ("places", "locate"))
            cells = ([f"{statistics.median(each):.2f} s"] for each in times)
            show(["first result of a one-line input"], *cells)
        if args.only in (None, "speed"):
            repeated = articles * args.repeat
            places, hours = compare_workers("places", repeated, len(repeated), scratch)
            locate, _ = compare_workers("locate", posts, post_count, scratch)
            titles = ["documents a second, one worker", "two workers", "core-hours for a million"]
            show(titles, places, locate)
        if args.only in (None, "memory"):
            # Both have the longest article, whose size sets the peak whatever comes around it.
            few_articles = sorted(articles, key=lambda path: -path.stat().st_size)[::10]
            few_posts, _ = take_posts(args.posts, post_count // 10, scratch)
            show(
                ["peak memory with two workers, a tenth of the input", "all of the input"],
                compare_memory("places", sorted(few_articles), articles, scratch),
                compare_memory("locate", few_posts, posts, scratch),
            )
    if args.only in (None, "speed"):
        print(describe_cost(hours * PMC_MILLIONS))


if __name__ == "__main__":
    main()
