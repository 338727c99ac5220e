#!/usr/bin/env python3
"""How often does zici.lcut cut a line as jieba.lcut does, and how fast? See docs/python.md."""

import argparse
import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path

import jieba

import zici

DIFFERENCES_SHOWN = 5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="text in any encoding")
    parser.add_argument("--unsegment", action="store_true", help="remove a gold file's spaces")
    parser.add_argument("--rounds", type=int, default=5, help="default 5")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        documents = zici.extract(options.file, format="text", lines=True, strict=True)
        lines = [document["text"] for document in documents]
    except (OSError, zici.Error) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    if options.unsegment:
        lines = ["".join(line.split()) for line in lines]

    jieba.setLogLevel(logging.WARNING)
    jieba.initialize()
    print_agreement(lines)
    print_speed(lines, options.rounds)
    return 0


def print_agreement(lines: list[str]) -> None:
    different = [line for line in lines if zici.lcut(line) != jieba.lcut(line)]
    same = len(lines) - len(different)
    print(f"cut alike  {same:,} of {len(lines):,} lines ({same / len(lines):.2%})")
    for line in different[:DIFFERENCES_SHOWN]:
        print(f"  jieba {jieba.lcut(line)}\n  zici  {zici.lcut(line)}")


def print_speed(lines: list[str], rounds: int) -> None:
    times = [(seconds(jieba.lcut, lines), seconds(zici.lcut, lines)) for _ in range(rounds)]
    theirs, ours = map(min, zip(*times, strict=True))
    megabytes = sum(len(line.encode()) for line in lines) / 1e6
    print(f"jieba      {megabytes / theirs:.2f} MB/s (version {jieba.__version__})")
    print(f"zici       {megabytes / ours:.2f} MB/s")
    print(f"ratio      {theirs / ours:.1f}")


def seconds(cut: Callable[[str], list[str]], lines: list[str]) -> float:
    # A str keeps its UTF-8 form once zici has asked for it, which would flatter later rounds.
    fresh = [line.encode().decode() for line in lines]
    started = time.perf_counter()
    for line in fresh:
        cut(line)
    return time.perf_counter() - started


if __name__ == "__main__":
    sys.exit(main())
