"""A bigger or private gazetteer: the default sources, GeoNames dump files and a user's sites."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from .default import add_default_sources, show_progress, source_versions
from .sources.geonames_dump import add_dump_file
from .sources.own_sites import read_own_sites
from .writer import write_gazetteer

logger = logging.getLogger("spacy_geo")


def build_gazetteer(
    path: Path,
    *,
    geonames: Sequence[Path] = (),
    sites: Sequence[Path] = (),
    report: Callable[[str], None] = logger.warning,
) -> None:
    """Write a gazetteer to `path`. `report` is told of each row that had to be left out."""
    for file in (*geonames, *sites):
        if not file.is_file():
            raise FileNotFoundError(f"{file} does not exist")
    sources = source_versions() | {
        file.name: f"{file.stat().st_size} bytes" for file in (*geonames, *sites)
    }
    with show_progress() as progress, write_gazetteer(path, {"sources": sources}) as writer:
        known = add_default_sources(writer, progress)
        own = [site for file in sites for site in read_own_sites(file, known, report)]
        del known
        for file in geonames:
            progress.set_postfix_str(f"reading {file.name}")
            add_dump_file(writer, file, report)
        writer.add_sites(own)
        progress.set_postfix_str("indexing")
