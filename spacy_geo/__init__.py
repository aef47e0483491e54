"""Which places does a text name, and where was a post written?"""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .place import Place

if TYPE_CHECKING:
    from spacy.language import Language

    from .genbank.run import locate_records

__all__ = ["Place", "load", "locate_records"]

PIPES = ("toponym", "geocode", "geolocate")


def load(
    path: str | Path | None = None,
    *,
    exclude: Iterable[str] = (),
    config: dict[str, Any] | None = None,
) -> "Language":
    """Load the bundled pipeline, or the trained one at `path`.

    `exclude` names pipes to leave out. `config` overrides settings as it does in `spacy.load`,
    for example `{"components.geolocate.threshold": 0.5}`.
    """
    import spacy

    excluded = [exclude] if isinstance(exclude, str) else list(exclude)
    if path is not None:
        return _lift_length_limit(spacy.load(path, exclude=excluded, config=config or {}))
    settings = spacy.util.dot_to_dict(config or {})
    components = settings.pop("components", {})
    if unknown := sorted({*excluded, *components} - set(PIPES)):
        raise ValueError(f"No pipe is called {unknown[0]!r}. The pipes are {', '.join(PIPES)}.")
    settings.setdefault("nlp", {}).setdefault(
        "tokenizer", {"@tokenizers": "spacy_geo.word_tokenizer.v1"}
    )
    nlp = spacy.blank("en", config=settings)
    for name in PIPES:
        if name not in excluded:
            nlp.add_pipe(name, config=components.get(name, {}))
    return _lift_length_limit(nlp)


def __getattr__(name: str) -> Any:
    """Import `locate_records` on demand, so that importing the package stays quick."""
    if name == "locate_records":
        return import_module(".genbank.run", __name__).locate_records
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _lift_length_limit(nlp: "Language") -> "Language":
    """spaCy's limit guards the memory of its parser. Our pipes work in windows."""
    if all(nlp.get_pipe_meta(name).factory in PIPES for name in nlp.pipe_names):
        nlp.max_length = 100_000_000
    return nlp
