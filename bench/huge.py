#!/usr/bin/env python3
"""Index one huge document of each awkward shape, and print its peak memory over its size.

The peak of indexing a tiny document is taken off. A shape past the limit for its format counts too,
since it must be refused within the same bound.
"""

import argparse
import itertools
import random
import string
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from driver import process

BOUND = 30
ANALYZERS = (
    "hybrid,cjk,jieba,words,unigram,jieba-search,whitespace,"
    "hybrid --stop-words zh,jieba --stop-words zh"
)


def drawn(start: int, end: int) -> Iterator[str]:
    chance = random.Random(1)
    while True:
        yield "".join(chr(chance.randrange(start, end)) for _ in range(1000))


def words() -> Iterator[str]:
    letters = string.ascii_lowercase + string.digits
    for length in itertools.count(1):
        yield from ("".join(word) + " " for word in itertools.product(letters, repeat=length))


def repeat(piece: str, opening: str = "") -> Iterator[str]:
    return itertools.chain([opening], itertools.repeat(piece * 1000))


def shapes() -> dict[str, tuple[Iterable[str], str]]:
    """By file name, the pieces to fill the file with, and what ends it."""
    return {
        "one-character.txt": (repeat("的"), ""),
        "one-letter.txt": (repeat("a"), ""),
        "letters.txt": (repeat("a "), ""),
        "mixed.txt": (repeat("a的"), ""),
        "random-characters.txt": (drawn(0x4E00, 0x9FA6), ""),
        "distinct-words.txt": (words(), ""),
        "fold-to-six.txt": (repeat("㌖"), ""),
        "fold-to-four.txt": (repeat("㍿"), ""),
        "fold-to-words.txt": (repeat("ﷺ"), ""),
        "fold-to-brackets.txt": (repeat("㈠"), ""),
        "fold-to-twins.txt": (repeat("㍖"), ""),
        "fold-to-letters.txt": (repeat("㎉"), ""),
        "fold-to-any.txt": (drawn(0x3300, 0x3400), ""),
        "fractions.txt": (repeat("½"), ""),
        "accents.txt": (repeat("é"), ""),
        "controls.txt": (repeat("a\x7f\u00ad"), ""),
        "humps.txt": (repeat("aB"), ""),
        "camel-case.txt": (repeat("abCdsEfs "), ""),
        "digits-and-letters.txt": (repeat("a1"), ""),
        "emoji.txt": (repeat("©"), ""),
        "commas.txt": (repeat("的，"), ""),
        "combining.txt": (repeat("\u0301", "a"), ""),
        "paragraphs.html": (repeat("<p>a"), ""),
        "breaks.html": (repeat("a<br>"), ""),
        "cells.html": (repeat("<td>a", "<table>"), ""),
        "attributes.html": (repeat("<p a b c d e f g h>"), ""),
        "headings.html": (repeat("<h1>a"), ""),
        "elements.xml": (repeat("<a>b"), ""),
        "emphasis.md": (repeat("*a"), ""),
        "brackets.md": (repeat("["), ""),
        "quotes.md": (repeat(">"), ""),
        "headings.md": (repeat("# a\n"), ""),
        "cells.md": (repeat("a|a\n", "a|a\n-|-\n"), ""),
        "cues.srt": (repeat("a\n", "1\n00:00:01,000 --> 00:00:02,000\n"), ""),
        "numbers.jsonl": (repeat("1,", '{"text":"a","b":['), "1]}"),
        "objects.jsonl": (repeat('{"c":1},', '{"text":"a","b":['), "1]}"),
    }


def fill(path: Path, pieces: Iterable[str], ending: str, size: int) -> None:
    with path.open("wb") as file:
        for piece in pieces:
            file.write(piece.encode())
            if file.tell() >= size:
                break
        file.write(ending.encode())


def peak(zici: str, analyzer: str, file: Path) -> int:
    with tempfile.TemporaryDirectory() as work:
        command = [zici, "index", str(file), "-a", *analyzer.split(), "-o", f"{work}/index"]
        return process.run(command, Path(work), statuses=(0, 2)).peak_bytes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zici", help="path of the binary")
    parser.add_argument("-a", "--analyzers", default=ANALYZERS, help="each may have options")
    parser.add_argument("--megabytes", type=int, default=8)
    parser.add_argument("--only", default="", help="the shapes whose names hold this")
    args = parser.parse_args()
    analyzers, worst = args.analyzers.split(","), 0.0
    print("shape", *analyzers, sep="\t")
    with tempfile.TemporaryDirectory() as folder:
        tiny = Path(folder, "tiny.txt")
        tiny.write_text("固态电池", encoding="utf-8")
        floors = {analyzer: peak(args.zici, analyzer, tiny) for analyzer in analyzers}
        for name, (pieces, ending) in shapes().items():
            if args.only not in name:
                continue
            file = Path(folder, name)
            fill(file, pieces, ending, args.megabytes * 10**6)
            # Other formats differ only in how they are parsed.
            chosen = analyzers if name.endswith(".txt") else analyzers[:1]
            ratios = [(peak(args.zici, a, file) - floors[a]) / file.stat().st_size for a in chosen]
            print(name, *(f"{ratio:.1f}" for ratio in ratios), sep="\t", flush=True)
            worst = max(worst, *ratios)
            file.unlink()
    print(f"worst {worst:.1f}, bound {BOUND}")
    return int(worst > BOUND)


if __name__ == "__main__":
    sys.exit(main())
