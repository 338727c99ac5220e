"""The timed queries: read from a file, or sampled from the corpus."""

import random
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from . import BenchError
from .corpus import Corpus

HAN_RUN = re.compile("[\u4e00-\u9fff]+")
SENTENCE = re.compile(r"[^\s。！？；!?;]+")

Kind = Literal["or", "phrase"]


@dataclass(frozen=True)
class Queries:
    ranked: list[str]
    phrases: list[str]

    def every(self, step: int) -> "Queries":
        return Queries(self.ranked[::step], self.phrases[::step])


def read(path: Path) -> Queries:
    kinds: dict[str, list[str]] = {"or": [], "phrase": []}
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise BenchError(f"{path} is not UTF-8; convert it") from error
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        kind, _, text = line.partition("\t")
        if kind not in kinds or not text.strip():
            raise BenchError(f"{path}:{number}: expected `or` or `phrase`, a tab and the query")
        kinds[kind].append(text)
    if not all(kinds.values()):
        raise BenchError(f"{path} needs at least one `or` query and one `phrase` query")
    return Queries(kinds["or"], kinds["phrase"])


def sample(corpus: Corpus, seed: int, count: int = 1000) -> Queries:
    rng = random.Random(seed)
    return Queries(
        ranked=draw(corpus, rng, count, lambda text: _part_of_sentence(text, rng)),
        phrases=draw(corpus, rng, count, lambda text: _window(HAN_RUN, text, 2, 6, rng)),
    )


def draw(
    corpus: Corpus, rng: random.Random, count: int, cut: Callable[[str], str | None]
) -> list[str]:
    """`count` pieces that `cut` takes from documents chosen at random. It may decline one."""
    pieces: list[str] = []
    for _ in range(20):
        chosen = Counter(rng.choices(range(corpus.documents), k=2 * count + 100))
        for number, document in enumerate(corpus):
            pieces += filter(None, (cut(document.text) for _ in range(chosen[number])))
        if len(pieces) >= count:
            return rng.sample(pieces, count)
    raise BenchError(f"{corpus.path} has too little Chinese text to sample queries from")


def is_mostly_han(text: str) -> bool:
    return 2 * sum(map(len, HAN_RUN.findall(text))) > len(text)


def _part_of_sentence(text: str, rng: random.Random) -> str | None:
    part = _window(SENTENCE, text, 4, 16, rng)
    return part if part and is_mostly_han(part) else None


def _window(
    pattern: re.Pattern[str], text: str, shortest: int, longest: int, rng: random.Random
) -> str | None:
    length = rng.randint(shortest, longest)
    runs: list[str] = [run for run in pattern.findall(text) if len(run) >= length]
    if not runs:
        return None
    run = rng.choice(runs)
    start = rng.randrange(len(run) - length + 1)
    return run[start : start + length]
