"""How fast `cjk` tokenizes, against the analyzer that it reproduces."""

from ..bench import LUCENE_CJK, ZICI_CJK, Bench
from ..rows import Measure, Row, Series


def rows(bench: Bench) -> list[Row]:
    runs = bench.alternate(
        [ZICI_CJK, LUCENE_CJK], lambda setup: bench.engines.tokenize(setup, bench.corpus)
    )
    ours, theirs = (
        Series(str(setup), [run.mb_per_second for run in found], f"{found[0].tokens:,} tokens")
        for setup, found in runs.items()
    )
    work = "Tokenize `cjk`, 1 thread"
    return [Row(work, "MB/s", ours, theirs, Measure.THROUGHPUT, must=12, goal=25, charted=True)]
