#!/usr/bin/env python3
"""Measure the corpus statistics beside ripgrep and Python's jieba. See docs/statistics.md."""

import argparse
import gzip
import json
import random
import re
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from driver import BenchError
from driver.corpus import Corpus, prepare
from driver.process import Command, Finished, run

DICTIONARY = Path(__file__).parents[1] / "analyzers/data/jieba/dict.txt.gz"
HAN_WORD = re.compile("[一-鿿]{2,}")
PHRASES = 10
FEW_THOUSAND = range(2000, 6001)
WIDTH = 20
HIDDEN = 500
MEMORY_MIB = 256
WORD_LIST = """
import collections, json, sys, jieba
counts = collections.Counter()
for record in map(json.loads, open(sys.argv[1], encoding="utf-8")):
    counts.update(jieba.cut(record.get("title", "")))
    counts.update(jieba.cut(record["text"]))
for word, count in counts.most_common():
    print(word, count)
"""


@dataclass(frozen=True)
class Bench:
    zici: str
    corpus: Corpus
    work: Path
    rounds: int
    seed: int
    judged: Sequence[Path]

    @property
    def index(self) -> Path:
        return self.work / "index"

    def run(self, *arguments: str | Path) -> Finished:
        return run([self.zici, *arguments], self.work)

    def rows(self, *arguments: str | Path) -> list[Any]:
        return list(self.run(*arguments, "--json").json_lines())

    def medians(self, *commands: Command) -> list[float]:
        """The commands take turns, after a round that fills the page cache."""
        rounds = [[run(it, self.work).seconds for it in commands] for _ in range(1 + self.rounds)]
        return [statistics.median(seconds) for seconds in zip(*rounds[1:], strict=True)]


def concordance(bench: Bench) -> None:
    """Phrases of two words, drawn from all those that occur a few thousand times."""
    pairs = bench.rows("frequencies", bench.index, "--ngram=2", "--min-length=2", "-k1000")
    phrases = [it["term"].replace(" ", "") for it in pairs if it["count"] in FEW_THOUSAND]
    phrases = [phrase for phrase in phrases if HAN_WORD.fullmatch(phrase)]
    if not phrases:
        raise BenchError("no phrase of the corpus occurs a few thousand times")
    ratios, context = [], f".{{0,{WIDTH}}}"
    for phrase in random.Random(bench.seed).sample(phrases, min(PHRASES, len(phrases))):
        ours: Command = [bench.zici, "concordance", bench.index, phrase, f"--width={WIDTH}"]
        theirs: Command = ["rg", "--no-config", "-o", context + phrase + context, bench.corpus.path]
        lines = run(ours, bench.work).stdout.read_bytes().count(b"\n")
        zici, ripgrep = bench.medians(ours, theirs)
        ratios.append(ripgrep / zici)
        print(f"{phrase}, {lines:,} lines: {zici * 1e3:.1f} ms, rg {ripgrep * 1e3:.1f} ms")
    median = statistics.median(ratios)
    print(f"concordance: {median:.2f}x rg ({min(ratios):.2f}-{max(ratios):.2f})")


def words(bench: Bench) -> None:
    """jieba takes minutes, so it runs once."""
    sources = {"the index": bench.index, "the file": bench.corpus.path}
    commands: list[Command] = [[bench.zici, "frequencies", it, "-k0"] for it in sources.values()]
    ours = bench.medians(*commands)
    jieba = run([sys.executable, "-c", WORD_LIST, bench.corpus.path], bench.work).seconds
    for name, zici in zip(sources, ours, strict=True):
        print(f"word list from {name}: {zici:.2f} s, jieba {jieba:.1f} s: {jieba / zici:.1f}x")


def scale(bench: Bench) -> None:
    copies = bench.corpus.repeated(10, bench.work / "ten.jsonl")
    bench.run("index", copies.path, "-o", bench.work / "ten")
    copies.path.unlink()
    word = bench.rows("frequencies", bench.index, "--min-length=2", "-k1")[0]["term"]
    for name, *flags in [
        ("concordance", word),
        ("frequencies", "-k0"),
        ("frequencies", "--ngram=3"),
    ]:
        once, ten = (
            bench.run(name, index, *flags, f"--memory={MEMORY_MIB}M")
            for index in (bench.index, bench.work / "ten")
        )
        print(
            f"{name} {' '.join(flags)}: {once.seconds:.2f} s, at ten times {ten.seconds:.2f} s:"
            f" {ten.seconds / once.seconds:.1f}x; peak {ten.peak_bytes / 1e6:.0f} MB"
        )


def new_words(bench: Bench) -> None:
    """A word with frequency 0 is gone from the dictionary, and from what its model may find."""
    with gzip.open(DICTIONARY, "rt", encoding="utf-8") as lines:
        known = {line.split()[0] for line in lines}
    counted = bench.rows("frequencies", bench.index, "--min-count=20", "-k0")
    eligible = [it["term"] for it in counted if it["term"] in known]
    eligible = [word for word in eligible if HAN_WORD.fullmatch(word)]
    hidden = random.Random(bench.seed).sample(eligible, min(HIDDEN, len(eligible)))
    removals = bench.work / "hidden.txt"
    removals.write_text("".join(f"{word} 0\n" for word in hidden), encoding="utf-8")
    found = {it["term"] for it in bench.rows("new-words", bench.index, "--user-dict", removals)}
    recovered = len(found.intersection(hidden))
    print(f"recovered {recovered} of {len(hidden)} hidden words, in a list of {len(found):,}")


def ranking(bench: Bench) -> None:
    dictionary = bench.work / "words.txt"
    for folder in bench.judged:
        found = bench.run("new-words", folder / "corpus.jsonl").stdout.read_bytes()
        dictionary.write_bytes(found)
        before, after = (
            bench.rows("eval", "retrieval", folder, "-a", "jieba", *flags)[0]["ndcg@10"]
            for flags in ([], ["--user-dict", str(dictionary)])
        )
        count = len(found.splitlines())
        print(f"{folder.name}: nDCG@10 {before:.4f}, with {count:,} new words {after:.4f}")


PARTS: dict[str, Callable[[Bench], None]] = {
    "concordance": concordance,
    "words": words,
    "scale": scale,
    "new-words": new_words,
    "ranking": ranking,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines")
    parser.add_argument("judged", type=Path, nargs="*", help="BEIR folders, for `ranking`")
    parser.add_argument("--zici", default="zici", help="the binary to run")
    parser.add_argument("--only", choices=PARTS, action="append", help="may be repeated")
    parser.add_argument("--rounds", type=int, default=5, help="default 5")
    parser.add_argument("--seed", type=int, default=0, help="draws the phrases and hidden words")
    args = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            work = Path(scratch)
            corpus = prepare(args.corpus, work / "corpus.jsonl")
            bench = Bench(args.zici, corpus, work, max(args.rounds, 1), args.seed, args.judged)
            bench.run("index", corpus.path, "-o", bench.index)
            for name in args.only or PARTS:
                PARTS[name](bench)
                sys.stdout.flush()
    except (BenchError, OSError, json.JSONDecodeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
