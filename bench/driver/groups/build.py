"""How long indexing takes."""

from dataclasses import replace
from functools import partial

from ..bench import (
    LUCENE_HYBRID,
    TANTIVY_CJK,
    TANTIVY_HYBRID,
    ZICI_CJK,
    ZICI_DEFAULT,
    ZICI_HYBRID,
    Bench,
)
from ..engines import Setup
from ..rows import Row, Series


def rows(bench: Bench) -> list[Row]:
    if bench.scale > 1:
        ours, *peers = _time(bench, ZICI_HYBRID, TANTIVY_HYBRID, LUCENE_HYBRID)
        return [Row("Build `hybrid --no-store`", "s", ours, peer, must=1) for peer in peers]

    against_peer = partial(Row, unit="s", charted=True)
    cjk, bigram = _time(bench, ZICI_CJK, TANTIVY_CJK)
    single, hybrid, both = _time(
        bench, replace(ZICI_HYBRID, threads=1), ZICI_HYBRID, TANTIVY_HYBRID
    )
    default, stored = _time(bench, ZICI_DEFAULT, replace(TANTIVY_HYBRID, store=True))
    jieba, words = _time(bench, Setup("zici", "jieba"), Setup("tantivy", "jieba"))
    cores = bench.engines.cores
    must, goal = (1.7, 1.9) if cores == 2 else (None, None)
    return [
        against_peer("Build `cjk --no-store`", ours=cjk, theirs=bigram, must=5, goal=10),
        against_peer("Build `hybrid --no-store`", ours=hybrid, theirs=both, must=10, goal=15),
        against_peer("Build with defaults", ours=default, theirs=stored, must=7, goal=10),
        against_peer("Build `jieba --no-store`", ours=jieba, theirs=words, must=2.5, goal=4),
        Row(f"{cores} threads against 1", "s", hybrid, single, must=must, goal=goal),
    ]


def _time(bench: Bench, *setups: Setup) -> list[Series]:
    runs = bench.alternate(setups, lambda setup: bench.build(setup).seconds)
    return [Series(str(setup), runs[setup]) for setup in setups]
