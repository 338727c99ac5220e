"""What fields cost a build, and how long filters, sorts and facets take."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..bench import TANTIVY_HYBRID, ZICI_DEFAULT, Bench, progress
from ..engines import Setup, Timing
from ..rows import Measure, Row, Series, fastest

ZICI = replace(ZICI_DEFAULT, fields=True)
# One thread builds the fewest segments.
TANTIVY = replace(TANTIVY_HYBRID, fields=True, threads=1)
# tantivy visits every match of these queries, in each of its ways and warm-up passes.
QUERY_STEP = 5


class Work(NamedTuple):
    name: str
    flags: list[str]
    peer_ways: list[str]


WORKS = [
    Work("Filtered top 10", ["--filter", "date=2024"], ["filter-query", "filter-loop"]),
    Work("Sorted top 10", ["--sort", "date:desc"], ["sort-collector"]),
    Work(
        "Count with two facets",
        ["--total", "--facet", "source", "--facet", "date", "-k", "1"],
        ["facets-aggregation", "facets-loop"],
    ),
]


def build_rows(bench: Bench) -> list[Row]:
    corpora = {ZICI: bench.corpus_with_fields, ZICI_DEFAULT: bench.corpus}
    runs = bench.alternate(list(corpora), lambda setup: bench.build(setup, corpora[setup]).seconds)
    ours, plain = (Series(str(setup), runs[setup]) for setup in corpora)
    return [Row("Build with three fields", "s", ours, plain, Measure.COST, must=1.1)]


def query_rows(bench: Bench) -> list[Row]:
    rows = []
    for work in WORKS:
        runs = bench.alternate([ZICI, TANTIVY], partial(_search, bench, work))
        (ours,), theirs = (_series(runs[setup]) for setup in (ZICI, TANTIVY))
        rows.append(Row(work.name, "µs", ours, fastest("µs", *theirs), must=2, goal=5))
    return rows


def _search(bench: Bench, work: Work, setup: Setup) -> dict[str, Timing]:
    index = bench.index(setup, bench.corpus_with_fields)
    texts = bench.queries.every(QUERY_STEP).ranked
    progress(f"search {setup}: {work.name}")
    if setup == ZICI:
        return {str(setup): bench.engines.time_zici(index, texts, *work.flags)}
    return {f"tantivy {way}": bench.engines.time_peer(index, way, texts) for way in work.peer_ways}


def _series(rounds: list[dict[str, Timing]]) -> list[Series]:
    return [
        Series(
            label,
            [timings[label].mean_micros for timings in rounds],
            f"{first.counted:,} matches" if first.counted else f"{first.hits:,} hits",
        )
        for label, first in rounds[0].items()
    ]
