"""What the groups of one run share: the inputs, and the indexes built so far."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from .corpus import Corpus
from .engines import Built, Engine, Engines, Setup
from .queries import Queries
from .rounds import alternate

T = TypeVar("T")

ZICI_DEFAULT = Setup("zici", "hybrid", store=True)
ZICI_HYBRID = Setup("zici", "hybrid")
ZICI_CJK = Setup("zici", "cjk")
TANTIVY_HYBRID = Setup("tantivy", "unigram-bigram")
TANTIVY_CJK = Setup("tantivy", "bigram")
LUCENE_HYBRID = Setup("Lucene", "cjk-unigram")
LUCENE_CJK = Setup("Lucene", "cjk")


@dataclass
class Bench:
    engines: Engines
    base: Corpus
    scale: int
    queries: Queries
    rounds: Mapping[Engine, int]
    seed: int
    earlier: Path | None = None
    _indexes: dict[tuple[Setup, Corpus], Built] = field(default_factory=dict)

    @cached_property
    def corpus(self) -> Corpus:
        if self.scale == 1:
            return self.base
        progress(f"write the corpus {self.scale} times")
        return self.base.repeated(self.scale, self.engines.work / "scaled.jsonl")

    @cached_property
    def corpus_with_fields(self) -> Corpus:
        progress("write the corpus with fields")
        return self.corpus.with_fields(self.seed, self.engines.work / "fields.jsonl")

    def alternate(
        self, setups: Sequence[Setup], measure: Callable[[Setup], T]
    ) -> dict[Setup, list[T]]:
        return alternate(setups, self.rounds, measure)

    def build(self, setup: Setup, corpus: Corpus | None = None) -> Built:
        """Builds afresh, and keeps the index for later groups."""
        corpus = corpus or self.corpus
        name = f"{setup} {corpus.documents}".replace(" ", "_")
        built = self.engines.build(setup, corpus, self.engines.work / name)
        progress(f"build {setup}, {corpus.documents:,} documents: {built.seconds:.2f} s")
        self._indexes[setup, corpus] = built
        return built

    def index(self, setup: Setup, corpus: Corpus | None = None) -> Built:
        """The index as it was last built."""
        return self._indexes.get((setup, corpus or self.corpus)) or self.build(setup, corpus)

    def best_layout(self, setup: Setup) -> Built:
        """A peer's index with the fewest segments. zici's stays as `zici index` leaves it."""
        if setup.engine == "zici" or self.scale > 1:
            return self.index(setup)
        if setup.engine == "tantivy":
            return self.index(replace(setup, threads=1))
        if self.index(setup).segments > 1:
            progress(f"merge {setup}")
            self._indexes[setup, self.corpus] = self.engines.merge(self.index(setup))
        return self.index(setup)


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
