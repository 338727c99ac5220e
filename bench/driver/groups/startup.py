"""How long one search takes from the shell: process start to printed snippets."""

import statistics
from collections.abc import Callable, Sequence

from ..bench import ZICI_DEFAULT, Bench
from ..corpus import Corpus
from ..process import Command, run
from ..rows import Measure, Row, Series

QUERIES = 20
# Reads no postings, so what remains is the cost of starting and of opening the index.
ABSENT = "zqxjkvwzqxjkvw"

Search = Callable[[str], Command]


def rows(bench: Bench) -> list[Row]:
    def zici(corpus: Corpus) -> Search:
        directory = bench.index(ZICI_DEFAULT, corpus).directory
        return lambda query: [bench.engines.zici, "search", directory, "--", query]

    def ripgrep(query: str) -> Command:
        return ["rg", "--no-config", "-c", "-F", "-e", query, bench.corpus.path]

    work = "One search, from process start"
    phrases = bench.queries.phrases[:QUERIES]
    ours = {"zici": zici(bench.corpus)}
    found = [Row(work, "ms", *_time(bench, phrases, {**ours, "`rg -c -F`": ripgrep}), must=1)]
    if bench.scale > 1:
        both = {**ours, "zici at scale 1": zici(bench.base)}
        for name, texts in [(work, phrases), ("The same, with no hit", [ABSENT] * QUERIES)]:
            found.append(Row(name, "ms", *_time(bench, texts, both), measure=Measure.COST))
    return found


def _time(bench: Bench, texts: Sequence[str], searches: dict[str, Search]) -> tuple[Series, Series]:
    """Each round's mean over the texts, after an untimed round that fills the page cache."""
    means: dict[str, list[float]] = {label: [] for label in searches}
    for _ in range(1 + bench.rounds["zici"]):
        seconds: dict[str, list[float]] = {label: [] for label in searches}
        for text in texts:
            for label, search in searches.items():
                done = run(search(text), bench.engines.work, statuses=(0, 1))
                seconds[label].append(done.seconds)
        for label in searches:
            means[label].append(statistics.fmean(seconds[label]) * 1e3)
    ours, theirs = (Series(label, values[1:]) for label, values in means.items())
    return ours, theirs
