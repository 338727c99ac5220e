"""What a large user dictionary adds to one search from the shell."""

import random
from pathlib import Path

from ..bench import Bench, progress
from ..rows import Measure, Row
from .startup import QUERIES, Search, time_searches

WORDS = 500_000
LENGTHS = [2, 3, 3, 4, 4, 4, 5, 6]


def rows(bench: Bench) -> list[Row]:
    words = _write_words(bench)
    found = []
    for analyzer in ["jieba", "hybrid"]:
        searches = {
            f"zici {analyzer} with the dictionary": _search(bench, analyzer, "--user-dict", words),
            f"zici {analyzer}": _search(bench, analyzer),
        }
        timed = time_searches(bench, bench.queries.phrases[:QUERIES], searches)
        work = f"One search with {WORDS:,} listed words, `{analyzer}`"
        found.append(Row(work, "ms", *timed, measure=Measure.COST, must=3, goal=1.2))
    return found


def _search(bench: Bench, analyzer: str, *flags: str | Path) -> Search:
    progress(f"build zici {analyzer}{' with the dictionary' if flags else ''}")
    index = bench.engines.work / f"dictionary_{analyzer}_{len(flags)}"
    bench.engines.run_zici("index", bench.corpus.path, "-o", index, "-a", analyzer, *flags)
    return lambda query: [bench.engines.zici, "search", index, "--", query]


def _write_words(bench: Bench) -> Path:
    """Pieces of the corpus, so that queries meet them. Half have a frequency and a tag."""
    chance, words = random.Random(bench.seed), dict[str, None]()
    draws = 8 * WORDS // bench.base.documents + 1
    for document in bench.base:
        for _ in range(draws if document.text else 0):
            start = chance.randrange(len(document.text))
            word = document.text[start : start + chance.choice(LENGTHS)]
            if len(word) > 1 and all("一" <= character <= "龥" for character in word):
                words[word] = None
    # A small corpus has too few pieces.
    while len(words) < WORDS:
        codes = chance.choices(range(0x4E00, 0x9FA6), k=chance.choice(LENGTHS))
        words["".join(map(chr, codes))] = None
    path = bench.engines.work / "words.txt"
    with path.open("w", encoding="utf-8") as file:
        for word in chance.sample(list(words), WORDS):
            details = f" {int(chance.lognormvariate(5, 2)) + 1} n" if chance.random() < 0.5 else ""
            file.write(f"{word}{details}\n")
    return path
