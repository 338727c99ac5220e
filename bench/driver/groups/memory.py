"""Whether `--memory` bounds indexing and merging, and what it costs in time."""

from dataclasses import replace

from ..bench import ZICI_DEFAULT, Bench
from ..engines import Built
from ..rows import Measure, Row, Series

BUDGETED = replace(ZICI_DEFAULT, memory="256M", fields=True)
# The budget, and the 150 MB that zici may use beyond it.
CEILING_MB = 256 * 2**20 / 1e6 + 150
# Time may grow a fifth faster than the corpus.
GROWTH = 1.2


def rows(bench: Bench) -> list[Row]:
    small, builds, merges = [], [], []
    base = bench.base.with_fields(bench.seed, bench.engines.work / "base_fields.jsonl")
    for _ in range(bench.rounds["zici"]):
        if bench.scale > 1:
            small.append(bench.build(BUDGETED, base))
        builds.append(bench.build(BUDGETED, bench.corpus_with_fields))
        merges.append(bench.engines.merge(builds[-1]))

    index, merge = (f"`{verb} --memory {BUDGETED.memory}`" for verb in ("index", "merge"))
    build_time = Row(f"{index}, time", "s", _seconds("zici", builds))
    if small:
        theirs = _seconds("zici at scale 1", small)
        build_time = replace(
            build_time, theirs=theirs, measure=Measure.COST, must=GROWTH * bench.scale
        )
    segments = f"segments: {builds[0].segments} before, {merges[0].segments} after"
    return [
        build_time,
        Row(f"{index}, peak resident", "MB", _peak(builds), must=CEILING_MB),
        Row(f"{merge}, time", "s", replace(_seconds("zici", merges), note=segments)),
        Row(f"{merge}, peak resident", "MB", _peak(merges), must=CEILING_MB),
    ]


def _seconds(label: str, runs: list[Built]) -> Series:
    return Series(label, [run.seconds for run in runs])


def _peak(runs: list[Built]) -> Series:
    return Series("zici", [run.peak_bytes / 1e6 for run in runs])
