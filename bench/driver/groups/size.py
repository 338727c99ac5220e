"""How large the index is, without stored text."""

from ..bench import LUCENE_CJK, TANTIVY_HYBRID, ZICI_CJK, ZICI_HYBRID, Bench
from ..engines import Setup
from ..rows import Measure, Row, Series


def rows(bench: Bench) -> list[Row]:
    def size(setup: Setup) -> Series:
        return Series(str(setup), [bench.best_layout(setup).bytes / 1e6])

    def row(ours: Setup, peer: Setup, must: float) -> Row:
        work = f"Index size, `{ours.analyzer} --no-store`"
        return Row(work, "MB", size(ours), size(peer), Measure.COST, must, goal=0.8)

    return [row(ZICI_CJK, LUCENE_CJK, must=1.05), row(ZICI_HYBRID, TANTIVY_HYBRID, must=1.0)]
