#!/usr/bin/env python3
"""Time the diagnosis, tuning and a query log on a BEIR folder, each as a ratio within one run."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path


def seconds(*command: str | Path) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=True, encoding="utf-8")
    return time.perf_counter() - start, done.stdout


def report(what: str, first: float, second: float) -> None:
    print(f"{what}: {first:.2f} s / {second:.2f} s = {first / second:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--zici", default="zici", help="the binary to run")
    parser.add_argument("--before", help="a binary whose compare has no diagnosis")
    args = parser.parse_args()
    zici, folder = args.zici, args.folder

    if args.before:
        now, before = (seconds(it, "compare", "--beir", folder)[0] for it in (zici, args.before))
        report("compare --beir, with the diagnosis / without", now, before)

    lines = (folder / "queries.jsonl").read_text(encoding="utf-8").splitlines()
    queries = [json.loads(line)["text"] for line in lines]
    with tempfile.TemporaryDirectory() as scratch:
        log, times = Path(scratch, "log.json"), []
        for copies in (10, 1):
            # Numbered, since a query that is repeated is run only once.
            log.write_text(json.dumps([f"{it} {n}" for n in range(copies) for it in queries]))
            times.append(seconds(zici, "compare", folder, "--queries", log)[0])
        report("compare --queries, ten times the log / once", *times)

    tuning, printed = seconds(zici, "tune", folder, "--json")
    tried, loop = json.loads(printed)["tried"], 0.0
    for setting in tried:
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in setting.items()]
        loop += seconds(zici, "eval", "retrieval", folder, *flags)[0]
    report(f"eval retrieval for each of {len(tried)} settings / tune", loop, tuning)


if __name__ == "__main__":
    main()
