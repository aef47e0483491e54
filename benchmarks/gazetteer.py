"""Build a gazetteer from a generated GeoNames dump, and time look-ups beside the default one's.

    python benchmarks/gazetteer.py FOLDER [--rows 13000000]

It needs about 6 GB in FOLDER, and Linux or macOS.
"""

import argparse
import random
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from spacy_geo.gazetteer.default import open_default
from spacy_geo.gazetteer.records import Entry
from spacy_geo.gazetteer.store import Gazetteer

FEATURES = ["P\tPPL"] * 4 + ["H\tSTM", "H\tLK", "T\tMT", "S\tFRM", "S\tSCH", "A\tADM3"]


def write_dump(path: Path, rows: int, towns: list[Entry]) -> None:
    """Rows near real towns. One in ten is a town's namesake, and they average 1.5 other names."""
    rng = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for row in range(rows):
            near, other = rng.choices(towns, k=2)
            name = other.name if row % 10 == 0 else near.name[:5] + other.name[-6:].lower()
            aliases = ",".join([f"{name} Alto", f"Nova {name}", f"{name}sk"][: row % 4])
            admin1 = (near.admin1_key or "")[3:]
            file.write(
                f"{20_000_000 + row}\t{name}\t{name}\t{aliases}\t{near.lat}\t{near.lon}\t"
                f"{FEATURES[row // 7 % 10]}\t{near.country}\t\t{admin1}"
                "\t\t\t\t0\t\t0\tUTC\t2020-01-01\n"
            )


def time_lookups(label: str, path: Path, names: list[str]) -> None:
    start = time.perf_counter()
    gazetteer = Gazetteer(path)
    opening = time.perf_counter() - start
    seconds, found = [], 0
    for name in names:
        start = time.perf_counter()
        found += len(gazetteer.lookup(name))
        seconds.append(time.perf_counter() - start)
    print(
        f"{label}: {gazetteer.meta['places']:,} places, {path.stat().st_size / 1e6:,.0f} MB, opens "
        f"in {opening * 1e3:.1f} ms; look-up median {statistics.median(seconds) * 1e6:.0f} µs, "
        f"{found / len(names):.1f} candidates a name, {sum(seconds) / found * 1e6:.0f} µs each"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=13_000_000)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    dump, built = args.folder / "allCountries.txt", args.folder / "big.sqlite"
    default = open_default()
    towns = default.entries("city")
    write_dump(dump, args.rows, towns)
    start = time.perf_counter()
    command = [sys.executable, "-m", "spacy_geo", "gazetteer", "build", str(dump), "-o", str(built)]
    subprocess.run(command, check=True)
    minutes = (time.perf_counter() - start) / 60
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    cpu_minutes = (usage.ru_utime + usage.ru_stime) / 60
    print(f"build: {minutes:.1f} minutes ({cpu_minutes:.1f} of CPU), peak {peak_mb:,.0f} MB")
    names = list(dict.fromkeys(town.name for town in random.Random(1).sample(towns, 5000)))
    time_lookups("default", default.path, names)
    time_lookups("big", built, names)


if __name__ == "__main__":
    main()
