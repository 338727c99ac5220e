"""How long a warm query takes on one thread."""

from ..bench import (
    LUCENE_HYBRID,
    TANTIVY_CJK,
    TANTIVY_HYBRID,
    ZICI_CJK,
    ZICI_DEFAULT,
    Bench,
    progress,
)
from ..engines import Built, Setup, Timing
from ..queries import Kind
from ..rows import Row, Series, fastest

RANKED = "Ranked top 10, `hybrid`"
EXACT = "`--exact` top 10, `hybrid`"


def rows(bench: Bench) -> list[Row]:
    peers = [TANTIVY_HYBRID, LUCENE_HYBRID]
    if bench.scale > 1:
        ranked = _time(bench, "or", [ZICI_DEFAULT, *peers])
        phrases = _time(bench, "phrase", [ZICI_DEFAULT, *peers])
        return [
            Row(work, "µs", times[ZICI_DEFAULT], times[peer], must=1)
            for work, times in [(RANKED, ranked), (EXACT, phrases)]
            for peer in peers
        ]

    # In these orders zici runs next to the peer it is compared with, under the same load.
    order = [ZICI_CJK, TANTIVY_CJK, TANTIVY_HYBRID, ZICI_DEFAULT, LUCENE_HYBRID]
    ranked = _time(bench, "or", order)
    phrases = _time(bench, "phrase", [TANTIVY_CJK, ZICI_DEFAULT, TANTIVY_HYBRID])
    compared = [
        (RANKED, ranked[ZICI_DEFAULT], fastest("µs", *(ranked[peer] for peer in peers)), 5, 10),
        ("Ranked top 10, `cjk`", ranked[ZICI_CJK], ranked[TANTIVY_CJK], 2, 5),
        (
            EXACT,
            phrases[ZICI_DEFAULT],
            fastest("µs", phrases[TANTIVY_CJK], phrases[TANTIVY_HYBRID]),
            1.5,
            3,
        ),
    ]
    return [
        Row(work, "µs", ours, theirs, must=must, goal=goal, charted=True)
        for work, ours, theirs, must, goal in compared
    ]


def _time(bench: Bench, kind: Kind, setups: list[Setup]) -> dict[Setup, Series]:
    indexes = {setup: bench.best_layout(setup) for setup in setups}
    texts = bench.queries.ranked if kind == "or" else bench.queries.phrases

    def search(setup: Setup) -> Timing:
        progress(f"search {setup}, `{kind}` queries")
        return bench.engines.search(indexes[setup], kind, texts)

    runs = bench.alternate(setups, search)
    return {setup: _series(setup, indexes[setup], runs[setup]) for setup in setups}


def _series(setup: Setup, index: Built, timings: list[Timing]) -> Series:
    note = f"{timings[0].hits:,} hits, {index.layout}"
    return Series(str(setup), [timing.mean_micros for timing in timings], note)
