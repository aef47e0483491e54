"""What the three pipes share: bundled weights to start from, and a versioned stored format."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

from spacy.pipeline import TrainablePipe
from spacy.vocab import Vocab
from thinc.api import Model

WEIGHTS = Path(__file__).parent.parent / "weights"
FORMAT_VERSION = 1


class StoredPipe(TrainablePipe):
    """A pipe that takes the bundled weights at first use, unless it was trained or loaded."""

    factory: ClassVar[str]
    has_weights = False

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, threshold: float, scorer: Callable | None
    ) -> None:
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold is a probability, from 0 to 1, but got {threshold}.")
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.scorer = scorer
        self.threshold = threshold

    @property
    def can_predict(self) -> bool:
        return self.has_weights or self.fits_bundled_weights()

    def fits_bundled_weights(self) -> bool:
        raise NotImplementedError

    def require_weights(self) -> None:
        if self.has_weights:
            return
        if not self.fits_bundled_weights():
            raise ValueError(
                f"The model of {self.name!r} is not the bundled one, so it has no weights yet. "
                "Call nlp.initialize() and train it."
            )
        self.from_disk(WEIGHTS / self.factory, exclude=["vocab"])

    def on_load(self) -> None:
        """Check what was loaded. Subclasses rebuild here what they derive from `cfg`."""
        version = self.cfg.get("format_version", FORMAT_VERSION)
        if version > FORMAT_VERSION:
            raise ValueError(
                f"{self.name!r} was saved in format {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade spacy-geo."
            )
        self.has_weights = True

    def before_saving(self) -> None:
        # A saved pipeline is complete: it gives the same results after the bundled weights change.
        if self.fits_bundled_weights():
            self.require_weights()
        self.cfg["format_version"] = FORMAT_VERSION

    def to_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> None:
        self.before_saving()
        super().to_disk(path, exclude=exclude)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self.before_saving()
        return super().to_bytes(exclude=exclude)

    def from_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> Self:
        super().from_disk(Path(path), exclude=exclude)
        self.on_load()
        return self

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        super().from_bytes(bytes_data, exclude=exclude)
        self.on_load()
        return self


def check_top_k(top_k: int) -> int:
    if top_k < 1:
        raise ValueError(f"top_k must be at least 1, but got {top_k}.")
    return top_k
