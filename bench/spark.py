#!/usr/bin/env python3
"""Times a build on one machine and on Spark, on the same cores. See docs/cluster.md."""

import argparse
import filecmp
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from driver import BenchError, corpus, hardware
from driver.process import Command, run

ROOT = Path(__file__).resolve().parent.parent


@contextmanager
def loopback_cluster(work: Path) -> Iterator[str]:
    """The URL of a master with two one-core workers, which stop when the block ends."""
    command = [ROOT / "spark/loopback-cluster", work / "cluster"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as script:
        url = script.stdout.readline().strip() if script.stdout else ""
        if not url:
            raise BenchError("Spark did not start; run `pip install pyspark`")
        yield url


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="any file or directory that zici reads")
    parser.add_argument("--times", type=int, default=1, help="copies of a JSON Lines corpus")
    parser.add_argument("--rounds", type=int, default=3, help="runs to take the median of")
    parser.add_argument("--shards", default="2")
    parser.add_argument("--analyzer", default="hybrid")
    parser.add_argument("--zici", type=Path, default=ROOT / "target/release/zici")
    parser.add_argument("--compare-dumps", action="store_true", help="slow, and needs disk space")
    return parser.parse_args()


def measure(args: argparse.Namespace, work: Path) -> None:
    print(hardware.describe(hardware.pin(None)))
    source = args.corpus
    if args.times > 1:
        once = corpus.prepare(source, work / "clean.jsonl")
        source = once.repeated(args.times, work / "repeated.jsonl").path
    tiny = work / "tiny.txt"
    tiny.write_text("北京", encoding="utf-8")

    def build(path: Path, output: str, options: Command) -> tuple[float, dict[str, int]]:
        command = [args.zici, "index", path, "-o", work / output, "--json", *options]
        command += ["--shards", args.shards, "-a", args.analyzer]
        finished = run(command, work, env={"SPARK_LOCAL_IP": "127.0.0.1"})
        summary = finished.json()
        del summary["seconds"]
        return finished.seconds, summary

    rounds = []
    with loopback_cluster(work) as url:
        spark = ["--spark", url, "--conf", "spark.ui.enabled=false"]
        build(tiny, "tiny", spark)  # Compiles the job, if the cache lacks it.
        for _ in range(args.rounds):
            local_seconds, summary = build(source, "local", [])
            spark_seconds, spark_summary = build(source, "spark", spark)
            if summary != spark_summary:
                raise BenchError(f"the summaries differ: {summary} and {spark_summary}")
            rounds.append((local_seconds, spark_seconds, build(tiny, "tiny", spark)[0]))
    local, cluster, fixed = map(statistics.median, zip(*rounds, strict=True))

    print(f"{summary['documents']} documents, {summary['bytes'] / 1e6:.0f} MB of text")
    print(f"local                {local:7.1f} s")
    print(f"Spark                {cluster:7.1f} s  ({cluster / local:.1f} times local)")
    print(f"Spark, one document  {fixed:7.1f} s  (start-up)")
    print(f"other overhead       {cluster - local - fixed:7.1f} s")
    if args.compare_dumps:
        dumps = [
            run([args.zici, "dump", work / index], work).stdout.rename(work / f"{index}.dump")
            for index in ("local", "spark")
        ]
        if not filecmp.cmp(dumps[0], dumps[1], shallow=False):
            raise BenchError("the dumps differ")
        print("the dumps are equal")


def main() -> int:
    args = arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="zici-spark-") as work:
            measure(args, Path(work))
    except (BenchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
