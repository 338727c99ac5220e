"""How long one search takes from the shell: process start to printed snippets."""

import re
import shutil
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle

from ..bench import ZICI_DEFAULT, Bench
from ..engines import Built
from ..process import Command, run
from ..rows import Measure, Row, Series

QUERIES = 20
# Reads no postings, so what remains is the cost of starting and of opening the index.
ABSENT = "zqxjkvwzqxjkvw"
PATTERNS = [r"AB.{0,8}[，。]", r"AB\p{Han}+的", r"(AB|CD)\w", r"\d+.{0,20}AB"]

Search = Callable[[str], Command]


def rows(bench: Bench) -> list[Row]:
    def zici(index: Built) -> Search:
        return lambda query: [bench.engines.zici, "search", index.directory, "--", query]

    def ripgrep(query: str) -> Command:
        return ["rg", "--no-config", "-c", "-F", "-e", query, bench.corpus.path]

    work = "One search, from process start"
    phrases = bench.queries.phrases[:QUERIES]
    built = bench.index(ZICI_DEFAULT)
    ours = {"zici": zici(built)}
    found = [
        Row(work, "ms", *time_searches(bench, phrases, {**ours, "`rg -c -F`": ripgrep}), must=1)
    ]
    patterns = _patterns(phrases)
    by_pattern: dict[str, Search] = {
        "zici": lambda text: [bench.engines.zici, "search", built.directory, "--regex", "--", text],
        "`rg -c`": lambda text: ["rg", "--no-config", "-c", "-e", text, bench.corpus.path],
    }
    timed = time_searches(bench, patterns, by_pattern)
    found.append(Row("One `--regex` search, from process start", "ms", *timed, must=3))
    if bench.scale > 1:
        base = zici(bench.index(ZICI_DEFAULT, bench.base))
        # The merged copy tells the cost of a larger index from that of more segments.
        for index in (built, _merged_copy(bench, built)):
            both = {"zici": zici(index), "zici at scale 1": base}
            for name, texts in [(work, phrases), ("The same, with no hit", [ABSENT] * QUERIES)]:
                large, small = time_searches(bench, texts, both)
                large = replace(large, note=index.layout)
                found.append(Row(name, "ms", large, small, measure=Measure.COST))
    return found


def _patterns(phrases: Sequence[str]) -> list[str]:
    """Each has a phrase's first two characters as its longest literal."""
    literals = [re.escape(phrase[:2]) for phrase in phrases]
    return [
        shape.replace("AB", literal).replace("CD", literals[number - 1])
        for number, (literal, shape) in enumerate(zip(literals, cycle(PATTERNS)))
    ]


def _merged_copy(bench: Bench, index: Built) -> Built:
    copy = bench.engines.work / "merged"
    shutil.copytree(index.directory, copy)
    return bench.engines.merge(replace(index, directory=copy))


def time_searches(
    bench: Bench, texts: Sequence[str], searches: dict[str, Search]
) -> tuple[Series, Series]:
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
