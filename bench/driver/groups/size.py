"""How large the index is."""

from ..bench import LUCENE_CJK, TANTIVY_HYBRID, ZICI_CJK, ZICI_DEFAULT, ZICI_HYBRID, Bench
from ..engines import Setup
from ..rows import Measure, Row, Series


def rows(bench: Bench) -> list[Row]:
    def size(setup: Setup) -> Series:
        return Series(str(setup), [bench.best_layout(setup).bytes / 1e6])

    def row(ours: Setup, peer: Setup, must: float) -> Row:
        work = f"Index size, `{ours.analyzer} --no-store`"
        return Row(work, "MB", size(ours), size(peer), Measure.COST, must, goal=0.8)

    text = sum(len((document.title + document.text).encode()) for document in bench.corpus)
    whole = size(ZICI_DEFAULT), Series("titles and texts", [text / 1e6])
    return [
        row(ZICI_CJK, LUCENE_CJK, must=1.05),
        row(ZICI_HYBRID, TANTIVY_HYBRID, must=1.0),
        Row("Index size with stored text", "MB", *whole, Measure.COST, must=1.46, goal=1),
    ]
