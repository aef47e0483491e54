"""How far `spacy-geo genbank` reaches: python benchmarks/genbank.py DATA ARTICLE

DATA holds locations.tsv, thailand-rabies.tsv and records.tsv.gz. ARTICLE is the text of PMC1184074.
docs/genbank.md describes them.
"""

import csv
import gzip
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean
from zlib import crc32

from rapidfuzz import fuzz

from spacy_geo.gazetteer.names import core_key
from spacy_geo.genbank.run import locate_records
from spacy_geo.geodesy import NEAR_KM, distance_km


def read(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def score_locations(path):
    """The rules were written on the submissions whose names have an even CRC-32."""
    gold = read(path)
    found = locate_records([{"geo_loc_name": row["geo_loc_name"]} for row in gold])
    hits = defaultdict(list)
    for row, answer in zip(gold, found, strict=True):
        points = (float(row["lat"]), float(row["lon"]), answer["place_lat"], answer["place_lon"])
        hits[row["submission"]].append(bool(None not in points and distance_km(*points) <= NEAR_KM))
    for part, halves in (("studied", {0}), ("held out", {1}), ("all", {0, 1})):
        shares = [mean(own) for name, own in hits.items() if crc32(name.encode()) % 2 in halves]
        print(f"locations, {part}: {mean(shares):.1%} within 161 km, {len(shares)} submissions")


def same_name(ours, theirs):
    """Romanisations of Thai differ, and the article says Ayutthaya for the province's full name."""
    keys = [re.sub(r"^mu(?:ea|e|a)ng", "mueang", core_key(name or "")) for name in (ours, theirs)]
    return fuzz.ratio(*keys) >= 85 or (len(keys[1]) > 7 and keys[0].endswith(keys[1]))


def score_rabies(path, article):
    gold = read(path)
    columns = ("accession", "isolate", "geo_loc_name", "pubmed", "pmcid")
    found = locate_records([{key: row[key] for key in columns} for row in gold], article)
    provinces, districts = [], []
    for row, answer in zip(gold, found, strict=True):
        is_right = same_name(answer["place_admin1"], row["article_province"])
        provinces += [is_right] if row["article_province"] else []
        district = row["curated_place"]
        if district in ("Mueang", "Mueng"):
            district = f"Mueang {core_key(answer['place_admin1'] or '')}"
        is_right = is_right or not row["article_province"]
        districts.append(is_right and same_name(answer["place_admin2"], district))
    for name, hits in (("province", provinces), ("district", districts)):
        print(f"rabies, {name}: {mean(hits):.1%} of {len(hits)}")


def time_records(path):
    """In CPU time, beside that of reading the same rows with Python's csv."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "spacy_geo", "genbank", path, "-o", f"{folder}/out.tsv"]
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"spacy-geo genbank {path} failed")
    start = time.process_time()
    count = len(read(path))
    seconds, reading = usage.ru_utime + usage.ru_stime, time.process_time() - start
    print(
        f"{count:,} records: {seconds:.0f} s of CPU, {seconds / reading:.0f} times csv.DictReader; "
        f"{usage.ru_maxrss / 1024:.0f} MB"
    )


if __name__ == "__main__":
    data, article = map(Path, sys.argv[1:])
    time_records(data / "records.tsv.gz")  # first, or the child's peak memory would include ours
    score_locations(data / "locations.tsv")
    score_rabies(data / "thailand-rabies.tsv", article)
