"""Searches that no term narrows, from the shell, beside ripgrep over the plain file."""

from ..bench import ZICI_DEFAULT, Bench
from ..rows import Row
from .startup import Search, time_searches

# With no hit a search cannot stop early. Common marks in a rare order, and rare marks.
ABSENT_PUNCTUATION = ["，！、？；。：，？！", "。。、、；", "？；！：", "§§§¶", "※☆※", "^~^~"]
# Common and rare matches; no pattern has a literal for either side to look for first.
PATTERNS = [
    r"\d{17}[\dXx]",
    r"\p{Han}{60}",
    r"[A-Z]{3}\d{6}",
    r"\p{Greek}{4}\s\p{Cyrillic}",
    r"\d\s\p{Han}{2}\d",
]


def rows(bench: Bench) -> list[Row]:
    index = bench.index(ZICI_DEFAULT).directory

    def searches(ours: str, *theirs: str) -> dict[str, Search]:
        ripgrep = ["rg", "--no-config", "-c", *theirs, "-e"]
        return {
            "zici": lambda text: [bench.engines.zici, "search", index, ours, "--", text],
            f"`{' '.join(['rg -c', *theirs])}`": lambda text: [*ripgrep, text, bench.corpus.path],
        }

    punctuation = time_searches(bench, ABSENT_PUNCTUATION, searches("--exact", "-F"))
    patterns = time_searches(bench, PATTERNS, searches("--regex"))
    return [
        Row("`--exact` for absent punctuation", "ms", *punctuation, must=1, goal=3),
        Row("`--regex` with no literal", "ms", *patterns, must=0.5, goal=1),
    ]
