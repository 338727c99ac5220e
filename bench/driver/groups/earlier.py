"""zici beside an earlier build of itself, each on indexes of its own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from .. import BenchError
from ..bench import ZICI_CJK, ZICI_DEFAULT, ZICI_HYBRID, Bench
from ..engines import Setup
from ..queries import Kind
from ..rows import Measure, Row, Series
from .startup import QUERIES, Search, time_searches

LABELS = ["zici", "the earlier zici"]


def rows(bench: Bench) -> list[Row]:
    if bench.earlier is None:
        raise BenchError("the group `earlier` needs --earlier FILE")
    work = bench.engines.work / "earlier"
    work.mkdir()
    engines = replace(bench.engines, zici=bench.earlier, work=work)
    both = [bench, Bench(engines, bench.corpus, 1, bench.queries, bench.rounds, bench.seed)]

    def row(name: str, unit: str, measure: Callable[[Bench], float]) -> Row:
        values: list[list[float]] = [[], []]
        for number in range(bench.rounds["zici"]):
            for side in (1, 0) if number % 2 else (0, 1):
                values[side].append(measure(both[side]))
        ours, theirs = map(Series, LABELS, values)
        return Row(name, unit, ours, theirs)

    tokenize = row("Tokenize `cjk`, 1 thread", "MB/s", _tokenize)
    return [
        row("Build `cjk --no-store`", "s", partial(_build, ZICI_CJK)),
        row("Build `hybrid --no-store`", "s", partial(_build, ZICI_HYBRID)),
        row("Build with defaults", "s", partial(_build, ZICI_DEFAULT)),
        row("Build `jieba --no-store`", "s", partial(_build, Setup("zici", "jieba"))),
        replace(tokenize, measure=Measure.THROUGHPUT),
        row("Ranked top 10, `hybrid`", "µs", partial(_query, ZICI_DEFAULT, "or")),
        row("Ranked top 10, `cjk`", "µs", partial(_query, ZICI_CJK, "or")),
        row("`--exact` top 10, `hybrid`", "µs", partial(_query, ZICI_DEFAULT, "phrase")),
        Row(
            "One search, from process start",
            "ms",
            *time_searches(
                bench,
                bench.queries.phrases[:QUERIES],
                dict(zip(LABELS, map(_search, both), strict=True)),
            ),
        ),
    ]


def _build(setup: Setup, bench: Bench) -> float:
    return bench.build(setup).seconds


def _tokenize(bench: Bench) -> float:
    return bench.engines.tokenize(ZICI_CJK, bench.corpus).mb_per_second


def _query(setup: Setup, kind: Kind, bench: Bench) -> float:
    texts = bench.queries.ranked if kind == "or" else bench.queries.phrases
    return bench.engines.search(bench.index(setup), kind, texts).mean_micros


def _search(bench: Bench) -> Search:
    index = bench.index(ZICI_DEFAULT).directory
    return lambda query: [bench.engines.zici, "search", index, "--", query]
