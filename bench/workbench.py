#!/usr/bin/env python3
"""Check pooling and tuning against a BEIR folder's labels, or time them. See docs/workbench.md."""

import argparse
import csv
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

POOLED_QUERIES = 100
SHUFFLES = 20


def seconds(*command: str | Path) -> tuple[float, str]:
    """The processor time that a command takes, and what it prints."""
    start = os.times()
    done = subprocess.run(command, capture_output=True, check=True, encoding="utf-8")
    end = os.times()
    user, system = (
        end.children_user - start.children_user,
        end.children_system - start.children_system,
    )
    return user + system, done.stdout


def report(what: str, first: float, second: float) -> None:
    print(f"{what}: {first:.2f} s / {second:.2f} s = {first / second:.2f}", flush=True)


def judgments(folder: Path) -> list[list[str]]:
    lines = (folder / "qrels.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines[1:]]


def pooled(zici: str, folder: Path, scratch: Path) -> None:
    """Does a sheet, graded from the published labels, name the winner of the whole set?"""
    sheet = scratch / "sheet.csv"
    inputs: list[str | Path] = [folder / "corpus.jsonl", "--queries", folder / "queries.jsonl"]
    seconds(zici, "pool", *inputs, "--max-queries", str(POOLED_QUERIES), "-o", sheet)
    grades = {(query, document): grade for query, document, grade in judgments(folder)}
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        row["grade"] = grades.get((row["query_id"].lstrip("'"), row["doc_id"].lstrip("'")), "0")
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    ways: dict[str, list[str | Path]] = {
        "sheet": [inputs[0], "--qrels", sheet],
        "set": ["--beir", folder],
    }
    for name, labels in ways.items():
        verdict = json.loads(seconds(zici, "compare", *labels, "--json")[1])["verdict"]
        print(f"by the {name}: {verdict['summary']}", flush=True)


def shuffled(zici: str, folder: Path, scratch: Path) -> None:
    """How often does `tune` see a gain once each query has another's labels?"""
    rows, qrels, gains = judgments(folder), scratch / "qrels.tsv", 0
    queries = sorted({query for query, _, _ in rows})
    for seed in range(SHUFFLES):
        other = dict(zip(queries, random.Random(seed).sample(queries, len(queries)), strict=True))
        qrels.write_text("".join(f"{other[query]}\t{doc}\t{grade}\n" for query, doc, grade in rows))
        printed = seconds(zici, "tune", folder, "--qrels", qrels, "--json")[1]
        gains += json.loads(printed)["significant"]
    print(f"tune sees a significant gain in {gains} of {SHUFFLES} shuffles", flush=True)


def times(zici: str, folder: Path, scratch: Path, before: str | None) -> None:
    if before:
        now, then = (seconds(it, "compare", "--beir", folder)[0] for it in (zici, before))
        report("compare --beir, with the diagnosis / without", now, then)

    lines = (folder / "queries.jsonl").read_text(encoding="utf-8").splitlines()
    queries = [json.loads(line)["text"] for line in lines]
    log, taken = scratch / "log.json", []
    for copies in (10, 1):
        # Numbered, since a query that is repeated is run only once.
        log.write_text(json.dumps([f"{it} {n}" for n in range(copies) for it in queries]))
        taken.append(seconds(zici, "compare", folder, "--queries", log)[0])
    report("compare --queries, ten times the log / once", *taken)

    tuning, printed = seconds(zici, "tune", folder, "--json")
    tried, loop = json.loads(printed)["tried"], 0.0
    for setting in tried:
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in setting.items()]
        loop += seconds(zici, "eval", "retrieval", folder, *flags)[0]
    report(f"eval retrieval for each of {len(tried)} settings / tune", loop, tuning)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["pooled", "shuffled", "times"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--zici", default="zici", help="the binary to run")
    parser.add_argument("--before", help="for `times`, a binary whose compare has no diagnosis")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.check == "times":
            times(args.zici, args.folder, Path(scratch), args.before)
        else:
            (pooled if args.check == "pooled" else shuffled)(args.zici, args.folder, Path(scratch))


if __name__ == "__main__":
    main()
