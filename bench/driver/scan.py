"""Which documents contain a string? The plain answer, by reading them all."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from .corpus import Document

# A lone surrogate: no valid text or query holds one, so no match spans two fields.
SEPARATOR = "\ud800"


class Scan:
    def __init__(self, documents: Sequence[Document], fold: Callable[[str], str]) -> None:
        parts = [fold(d.title) + SEPARATOR + fold(d.text) + SEPARATOR for d in documents]
        self._fold = fold
        self._ids = [document.id for document in documents]
        self._ends = list(accumulate(map(len, parts)))
        self._text = "".join(parts)

    def find(self, query: str) -> set[str]:
        needle = self._fold(query)
        found = set()
        at = self._text.find(needle) if needle else -1
        while at >= 0:
            number = bisect_right(self._ends, at)
            found.add(self._ids[number])
            at = self._text.find(needle, self._ends[number])
        return found
