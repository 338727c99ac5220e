#!/usr/bin/env python3
"""How often does pinyin find a word, and is a slip corrected? See docs/expansion.md.

Words are jieba's and readings pypinyin's: pip install jieba pypinyin.
"""

import argparse
import json
import logging
import random
import re
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jieba
from pypinyin import lazy_pinyin

HAN_WORD = re.compile("[\u4e00-\u9fff]{2,}")
# An input method offers these first.
COMMON_CHARACTERS = 3500


@dataclass(frozen=True)
class Searcher:
    zici: Path
    index: Path

    def ask(self, queries: Sequence[str], *flags: str) -> list[Any]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "queries.jsonl")
            lines = (json.dumps({"_id": str(n), "text": q}) + "\n" for n, q in enumerate(queries))
            path.write_text("".join(lines), encoding="utf-8")
            command = [str(self.zici), "search", str(self.index), "--queries", str(path), "--json"]
            command += ["--no-snippets", "--threads", "1", *flags]
            done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        answers = [json.loads(line) for line in done.stdout.splitlines()]
        if len(answers) != len(queries):
            raise SystemExit(f"zici answered {len(answers)} of {len(queries)} queries")
        return answers

    def timed(self, queries: Sequence[str], *flags: str) -> tuple[list[Any], float]:
        """The answers of a second, warm pass, and their mean microseconds."""
        warm = self.ask([*queries, *queries], *flags)[len(queries) :]
        return warm, statistics.fmean(answer["micros"] for answer in warm)


def sample_words(corpus: Path, count: int, rng: random.Random) -> dict[str, list[str]]:
    """Different dictionary words of 1,000 documents: as often as they are used, and evenly."""
    with corpus.open("rb") as lines:
        documents = lines.readlines()
    chosen = rng.sample(documents, min(1000, len(documents)))
    cut = (word for line in chosen for word in jieba.cut(json.loads(line)["text"], HMM=False))
    uses = [word for word in cut if HAN_WORD.fullmatch(word)]
    rng.shuffle(uses)
    words = list(dict.fromkeys(uses))
    return {"by use": words[:count], "evenly": rng.sample(words, min(count, len(words)))}


def homophones() -> dict[str, list[str]]:
    uses: dict[str, int] = defaultdict(int)
    for word, frequency in jieba.dt.FREQ.items():
        for character in word if HAN_WORD.fullmatch(word) else "":
            uses[character] += frequency
    by_sound = defaultdict(list)
    for character in sorted(uses, key=lambda c: (-uses[c], c))[:COMMON_CHARACTERS]:
        by_sound[lazy_pinyin(character)[0]].append(character)
    return by_sound


def slip(word: str, by_sound: dict[str, list[str]], rng: random.Random) -> str | None:
    sounds = enumerate(lazy_pinyin(word))
    changes = [(at, c) for at, sound in sounds for c in by_sound[sound] if c != word[at]]
    if not changes:
        return None
    at, character = rng.choice(changes)
    return word[:at] + character + word[at + 1 :]


def share(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.1%} ({part} of {whole})"


def report_pinyin(searcher: Searcher, words: list[str]) -> None:
    answers, micros = searcher.timed(["".join(lazy_pinyin(word)) for word in words], "--pinyin")
    _, han_micros = searcher.timed(words)
    holders = searcher.ask(words, "--exact", "-k", "0")
    found = sum(
        not {hit["id"] for hit in top["hits"]}.isdisjoint(hit["id"] for hit in every["hits"])
        for top, every in zip(answers, holders, strict=True)
    )
    print(f"  pinyin brings the word into the top 10  {share(found, len(words))}")
    ratio = f"{micros / han_micros:.1f}x ({micros:.0f} against {han_micros:.0f} µs)"
    print(f"  its time against the word's             {ratio}")


def report_slips(searcher: Searcher, pairs: list[tuple[str, str]]) -> None:
    typed = [wrong for _, wrong in pairs]
    offers = [answer.get("suggestion") for answer in searcher.ask(typed)]
    # A slip that the corpus holds is, for all that a search can know, what was meant.
    absent = [not answer["hits"] for answer in searcher.ask(typed, "--exact", "-k", "1")]
    right = sum(offer == word for offer, (word, _) in zip(offers, pairs, strict=True))
    print(f"  slips corrected                         {share(right, len(pairs))}")
    print(f"  of those that occur nowhere             {share(right, sum(absent))}")


def report_false(searcher: Searcher, name: str, queries: list[str]) -> None:
    false = sum("suggestion" in answer for answer in searcher.ask(queries))
    print(f"  {'suggestions for ' + name:40}{share(false, len(queries))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines, each with a text")
    parser.add_argument("index", type=Path, help="its index")
    parser.add_argument("--zici", type=Path, default=Path("zici"), help="the binary")
    parser.add_argument("--right", type=Path, nargs="*", default=[], help="BEIR queries.jsonl")
    parser.add_argument("--words", type=int, default=1000, help="default 1000")
    parser.add_argument("--seed", type=int, default=1, help="default 1")
    options = parser.parse_args()
    jieba.setLogLevel(logging.WARNING)
    searcher, rng = Searcher(options.zici, options.index), random.Random(options.seed)
    samples = sample_words(options.corpus, options.words, rng)
    by_sound = homophones()
    for name, words in samples.items():
        print(f"{len(words)} words, sampled {name}")
        report_pinyin(searcher, words)
        slips = [(word, slip(word, by_sound, rng)) for word in words]
        report_slips(searcher, [(word, wrong) for word, wrong in slips if wrong])
        report_false(searcher, "the right words", words)
    for path in options.right:
        print(path)
        queries = [json.loads(line)["text"] for line in path.read_bytes().splitlines()]
        report_false(searcher, "these queries", queries)


if __name__ == "__main__":
    main()
