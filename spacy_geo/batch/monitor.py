"""What a caller hears of a running job."""

import logging
from collections.abc import Iterable

from ..readers.record import SKIPPED, Problem

logger = logging.getLogger("spacy_geo")


class Monitor:
    """Counts `results` and `errors`, and logs messages. Subclass it to show them another way."""

    def __init__(self) -> None:
        self.results = 0
        self.errors = 0
        self._skipped, self._first_skipped = 0, ""

    def say(self, message: str) -> None:
        logger.warning(message)

    def begin(self, total_bytes: int | None, done_bytes: int) -> None:
        """New work starts, after any that was resumed. A stream has no total."""

    def advance(self, size_bytes: int) -> None:
        """This much more of the input is done."""

    def count(self, results: int, problems: Iterable[Problem]) -> None:
        self.results += results
        for problem in problems:
            if problem.cause == SKIPPED:
                self._skipped += 1
                self._first_skipped = self._first_skipped or problem.where
                continue
            self.errors += not problem.is_notice
            self.say(f"{'note' if problem.is_notice else 'error'}: {problem}")

    def end(self) -> None:
        if count := self._skipped:
            example = self._first_skipped
            self.say(f"note: skipped {count:,} hidden or unknown files, such as {example}")
