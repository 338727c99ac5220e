#!/usr/bin/env python3
"""Print the tables of docs/words.md, in Markdown, from a folder of public data.

The folder holds segmentation/icwb2/ and segmentation/ud/. Models are kept in --work and used again.
"""

import argparse
import contextlib
import itertools
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from accuracy import BAKEOFF, TREEBANKS, print_table

JIEBA_RS = Path(__file__).parent / "peers" / "jieba-rs" / "run"
FEW_LINES = 300
SLOW_PEERS_DOCUMENTS = 100
ROUNDS = 3


class Bench:
    def __init__(self, args: argparse.Namespace) -> None:
        self.binary: str = args.zici
        self.jieba_rs: Path = args.jieba_rs
        self.data: Path = args.data / "segmentation"
        self.work: Path = args.work
        self.work.mkdir(parents=True, exist_ok=True)

    def zici(self, *args: str | Path) -> list[Any]:
        printed = subprocess.check_output([self.binary, *args, "--json"])
        return [json.loads(line) for line in printed.splitlines()]

    def f1(self, gold: Path, *args: str | Path) -> str:
        return f"{self.zici('eval', 'segmentation', gold, *args)[0]['f1']:.3f}"

    def write(self, name: str, lines: list[str]) -> Path:
        path = self.work / name
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    def bakeoff(self, name: str) -> Path:
        return self.data / "icwb2" / f"{BAKEOFF[name]}_gold.utf8"

    def split(self, name: str, first: int | None = None) -> tuple[Path, Path]:
        """The first 80% of a gold file's lines, or just the `first`, and its last 20%."""
        text = self.bakeoff(name).read_text(encoding="utf-8-sig")
        lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
        edge = len(lines) * 4 // 5
        train = self.write(f"{name}-{first or edge}.txt", lines[: first or edge])
        return train, self.write(f"{name}-test.txt", lines[edge:])

    def model(self, gold: Path, label: str, *flags: str | Path) -> Path:
        model = self.work / f"{gold.stem}-{label}.model"
        if not model.exists():
            self.zici("train", gold, "-o", model, *flags)
        return model


def built_in(bench: Bench) -> None:
    golds = {name: bench.data / "ud" / file for name, file in TREEBANKS.items()}
    tags = [tag_accuracy(bench, gold) for gold in golds.values()]
    golds |= {name: bench.bakeoff(name) for name in BAKEOFF}
    rows = [
        [f"`{name}`, F1", *(bench.f1(gold, "-a", name) for gold in golds.values())]
        for name in ("words", "jieba")
    ]
    print_table(["", *golds], [*rows, ["`words`, tags", *tags, *[""] * len(BAKEOFF)]])


def tag_accuracy(bench: Bench, treebank: Path) -> str:
    """Over the gold words that are cut right."""
    blocks = treebank.read_text(encoding="utf-8").strip().split("\n\n")
    sentences = [
        [row.split("\t") for row in block.split("\n") if not row.startswith("#")]
        for block in blocks
    ]
    texts = [json.dumps({"text": "".join(row[1] for row in rows)}) for rows in sentences]
    found = bench.zici("segment", "--pos", "--input", bench.write("sentences.jsonl", texts))
    right = []
    for rows, document in zip(sentences, found, strict=True):
        ours = {(word["start"], word["end"]): word["pos"] for word in document["words"]}
        edges = itertools.accumulate((len(row[1].encode()) for row in rows), initial=0)
        spans = zip(itertools.pairwise(edges), rows, strict=True)
        right += [ours[span] == row[3] for span, row in spans if span in ours]
    return f"{sum(right) / len(right):.3f}"


def trained(bench: Bench) -> None:
    splits = {name: (name, bench.split(name)) for name in BAKEOFF}
    splits[f"PKU, {FEW_LINES} lines"] = ("PKU", bench.split("PKU", FEW_LINES))
    rows = [["`train`"], ["`train --alone`"], ["`train --words`"], ["`jieba`"]]
    for name, (gold, test) in splits.values():
        words = bench.data / "icwb2" / f"{name.lower()}_training_words.utf8"
        analyzers: list[str | Path] = [
            bench.model(gold, "on-top"),
            bench.model(gold, "alone", "--alone"),
            bench.model(gold, "words", "--words", words),
            "jieba",
        ]
        for row, analyzer in zip(rows, analyzers, strict=True):
            row.append(bench.f1(test, "-a", analyzer))
    print_table(["F1", *splits], rows)


def pkuseg(bench: Bench, gold: Path) -> Callable[[str], list[str]]:
    import spacy_pkuseg

    folder = bench.work / f"{gold.stem}-pkuseg"
    if not (folder / "weights.npz").exists():
        # It scores a file after each pass, which changes nothing that it learns.
        watched = bench.write("watched.txt", gold.read_text(encoding="utf-8").splitlines()[:5])
        with contextlib.redirect_stdout(sys.stderr):
            spacy_pkuseg.train(str(gold), str(watched), str(folder))
    cut: Callable[[str], list[str]] = spacy_pkuseg.pkuseg(str(folder)).cut
    return cut


def peers(bench: Bench, corpus: Path, lines: int | None) -> None:
    import jieba

    gold, test = bench.split("PKU", lines)
    raw = ["".join(line.split()) for line in test.read_text(encoding="utf-8").splitlines()]
    models = [bench.model(gold, "on-top"), bench.model(gold, "alone", "--alone")]
    with corpus.open(encoding="utf-8") as records:
        sample = [json.loads(r)["text"] for r in itertools.islice(records, SLOW_PEERS_DOCUMENTS)]

    def f1_of(cuts: list[list[str]]) -> str:
        return bench.f1(test, "--predicted", bench.write("cut.txt", list(map(" ".join, cuts))))

    def jieba_rs(command: str, records: Path) -> list[Any]:
        with records.open("rb") as stdin:
            printed = subprocess.check_output([bench.jieba_rs, command], stdin=stdin)
        return [json.loads(line) for line in printed.splitlines()]

    def timed(analyzer: str | Path | None) -> float:
        """Of an analyzer, or of jieba-rs."""
        count = ["analyze", "--count", "--input", str(corpus), "-a", str(analyzer)]
        [run] = bench.zici(*count) if analyzer else jieba_rs("speed", corpus)
        return float(run["bytes"] / run["seconds"] / 1e6)

    analyzers: dict[str, str | Path] = {
        "`words`, built in": "words",
        "`words`, trained": models[0],
        "`words`, trained `--alone`": models[1],
    }
    rounds = [list(map(timed, [None, *analyzers.values()])) for _ in range(ROUNDS)]
    base, *speeds = map(median, zip(*rounds, strict=True))
    scores = [bench.f1(test, "-a", analyzer) for analyzer in analyzers.values()]
    rows = list(zip(analyzers, scores, speeds, strict=True))
    tagged = jieba_rs("tag", bench.write("raw.jsonl", [json.dumps({"text": t}) for t in raw]))
    rows.append(("jieba-rs", f1_of([[word for word, _ in t["tagged"]] for t in tagged]), base))
    for name, cut in {"jieba": jieba.lcut, "spacy-pkuseg, trained": pkuseg(bench, gold)}.items():
        f1, started = f1_of(list(map(cut, raw))), time.perf_counter()
        for text in sample:
            cut(text)
        megabytes = len("".join(sample).encode()) / 1e6
        rows.append((name, f1, megabytes / (time.perf_counter() - started)))
    print_table(
        ["", "F1", "MB/s", "× jieba-rs"],
        [[name, f1, f"{speed:.3g}", f"{speed / base:.2g}"] for name, f1, speed in rows],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["built-in", "trained", "peers"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=Path("target/words"))
    parser.add_argument("--corpus", type=Path, help="JSON Lines, for the speeds of `peers`")
    parser.add_argument("--lines", type=int, help="of PKU to train `peers` on; default 80%%")
    parser.add_argument("--zici", default="zici", help="the binary to run")
    parser.add_argument("--jieba-rs", type=Path, default=JIEBA_RS, help="its harness")
    args = parser.parse_args()
    if args.table != "peers":
        (built_in if args.table == "built-in" else trained)(Bench(args))
    elif args.corpus:
        peers(Bench(args), args.corpus, args.lines)
    else:
        parser.error("peers needs --corpus")


if __name__ == "__main__":
    main()
