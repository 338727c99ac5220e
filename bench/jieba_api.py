#!/usr/bin/env python3
"""How often does zici.jieba answer as jieba does, and how fast? See docs/migrating.md."""

import argparse
import itertools
import json
import logging
import subprocess
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import jieba
import jieba.analyse
import jieba.posseg

from accuracy import print_table
from words import JIEBA_RS
from zici import jieba as ours

CALLS: dict[str, Callable[[Any, str], list[Any]]] = {
    "lcut": lambda module, text: module.lcut(text),
    "lcut(HMM=False)": lambda module, text: module.lcut(text, HMM=False),
    "lcut(cut_all=True)": lambda module, text: module.lcut(text, cut_all=True),
    "lcut_for_search": lambda module, text: module.lcut_for_search(text),
    "lcut_for_search(HMM=False)": lambda module, text: module.lcut_for_search(text, HMM=False),
    "tokenize": lambda module, text: list(module.tokenize(text)),
    "posseg.lcut": lambda module, text: module.posseg.lcut(text),
    "analyse.extract_tags": lambda module, text: module.analyse.extract_tags(text, 10),
    "analyse.textrank": lambda module, text: module.analyse.textrank(text, 10),
}


def timed(call: Callable[[Any, str], list[Any]], module: Any, text: str) -> tuple[list[Any], float]:
    # A str keeps its UTF-8 form once zici has asked for it, which would flatter later calls.
    fresh, started = text.encode().decode(), time.process_time()
    return call(module, fresh), time.process_time() - started


def placed(tagged: Iterable[Iterable[str]]) -> set[tuple[int, str, str]]:
    found, at = set(), 0
    for word, tag in tagged:
        found.add((at, word, tag))
        at += len(word)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with a text in each")
    parser.add_argument("--documents", type=int, default=1000)
    parser.add_argument("--skip", type=int, default=0, help="documents to pass over first")
    parser.add_argument("--call", action="append", choices=CALLS, help="default: all")
    parser.add_argument("--jieba-rs", action="store_true", help="build it, and compare with it too")
    args = parser.parse_args()
    with args.corpus.open("rb") as file:
        records = list(itertools.islice(file, args.skip, args.skip + args.documents))
    texts = [json.loads(record)["text"] for record in records]
    peers: list[Any] = [None] * len(texts)
    if args.jieba_rs:
        printed = subprocess.check_output([JIEBA_RS, "tag"], input=b"".join(records))
        peers = [json.loads(line) for line in printed.splitlines()]
    megabytes = len("".join(texts).encode()) / 1e6

    jieba.setLogLevel(logging.WARNING)
    rows, notes = [], []
    for name in args.call or CALLS:
        call, same, their_time, our_time, same_tags, tags = CALLS[name], 0, 0.0, 0.0, 0, 0
        for module in (jieba, ours):
            call(module, "杭研")  # Loading is not timed.
        for text, peer in zip(texts, peers, strict=True):
            (theirs, slow), (mine, fast) = timed(call, jieba, text), timed(call, ours, text)
            same += list(map(str, theirs)) == list(map(str, mine))
            their_time, our_time = their_time + slow, our_time + fast
            if peer and name == "posseg.lcut":
                same_tags += len(placed(theirs) & placed(peer["tagged"]))
                tags += len(theirs)
        speeds = [f"{megabytes / seconds:.3g}" for seconds in (their_time, our_time)]
        rows.append([f"`{name}`", f"{same:,}", *speeds, f"{their_time / our_time:.0f}×"])
        if tags:
            notes.append(f"jieba-rs has {same_tags:,} of jieba's {tags:,} tagged words")
    print_table([f"{len(texts):,} documents", "Equal", "jieba, MB/s", "zici, MB/s", "Ratio"], rows)
    if args.jieba_rs:
        pairs = zip(texts, peers, strict=True)
        alike = sum(ours.lcut(text, HMM=False) == peer["plain"] for text, peer in pairs)
        print(*notes, f"with HMM=False, jieba-rs cuts {alike:,} documents as zici does", sep="\n")


if __name__ == "__main__":
    main()
