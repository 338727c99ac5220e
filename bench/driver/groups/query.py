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
from ..engines import Built, Searched, Setup, Timing
from ..rows import Row, Series, fastest

RANKED = "Ranked top 10, `hybrid`"
EXACT = "`--exact` top 10, `hybrid`"


def rows(bench: Bench) -> list[Row]:
    peers = [TANTIVY_HYBRID, LUCENE_HYBRID]
    if bench.scale > 1:
        ranked, phrases = _time(bench, [ZICI_DEFAULT, *peers])
        return [
            Row(work, "µs", times[ZICI_DEFAULT], times[peer], must=1)
            for work, times in [(RANKED, ranked), (EXACT, phrases)]
            for peer in peers
        ]

    ranked, phrases = _time(bench, [ZICI_CJK, TANTIVY_CJK, ZICI_DEFAULT, *peers])
    compared = [
        (RANKED, ranked[ZICI_DEFAULT], fastest("µs", *(ranked[peer] for peer in peers)), 3, 10),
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


def _time(bench: Bench, setups: list[Setup]) -> tuple[dict[Setup, Series], dict[Setup, Series]]:
    """Each setup's times for the ranked queries, and for the phrases."""
    indexes = {setup: bench.best_layout(setup) for setup in setups}

    def search(setup: Setup) -> Searched:
        progress(f"search {setup}")
        return bench.engines.search(indexes[setup], bench.queries)

    runs = bench.alternate(setups, search)
    phrases = {s: [run.phrases for run in runs[s] if run.phrases] for s in setups}
    return (
        {s: _series(s, indexes[s], [run.ranked for run in runs[s]]) for s in setups},
        {s: _series(s, indexes[s], phrases[s]) for s in setups if phrases[s]},
    )


def _series(setup: Setup, index: Built, timings: list[Timing]) -> Series:
    segments = f"{index.segments} segment{'' if index.segments == 1 else 's'}"
    note = f"{timings[0].hits:,} hits, {segments}"
    return Series(str(setup), [timing.mean_micros for timing in timings], note)
