"""The queries that an index helps least with."""

import random

from ..bench import ZICI_DEFAULT, Bench
from ..queries import SENTENCE, draw, is_mostly_han
from ..rows import Row, Series

PARAGRAPH_LENGTH = 500


def rows(bench: Bench) -> list[Row]:
    paragraph = _paragraph(bench)
    return [
        _row(bench, "Ranked 的", "的"),
        _row(bench, f"Ranked, a paragraph of {len(paragraph)} characters", paragraph),
        _row(bench, "`--exact e`", "e", "--exact"),
        _row(bench, "`--exact ，`", "，", "--exact"),
    ]


def _paragraph(bench: Bench) -> str:
    """Chinese sentences of the corpus, run together. Short documents can supply those too."""
    rng = random.Random(bench.seed)

    def sentence(text: str) -> str | None:
        sentences = [found for found in SENTENCE.findall(text) if is_mostly_han(found)]
        return rng.choice(sentences) + "。" if sentences else None

    return "".join(draw(bench.base, rng, PARAGRAPH_LENGTH // 2, sentence))[:PARAGRAPH_LENGTH]


def _row(bench: Bench, work: str, text: str, *flags: str) -> Row:
    index = bench.index(ZICI_DEFAULT)
    timings = [bench.engines.time_zici(index, [text], *flags) for _ in range(bench.rounds["zici"])]
    millis = [timing.mean_micros / 1e3 for timing in timings]
    return Row(work, "ms", Series("zici", millis, f"{timings[0].hits} hits"))
