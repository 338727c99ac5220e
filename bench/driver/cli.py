"""The command line: reads the options, runs the groups and writes the reports."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from . import BenchError, chart, corpus, hardware, queries, report
from .bench import Bench, progress
from .engines import Engine, Engines
from .groups import DEFAULT, DEFAULT_SCALED, GROUPS
from .rows import Row

RELEASE_BINARY = Path(__file__).resolve().parents[2] / "target" / "release" / "zici"


def main(argv: list[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    try:
        with tempfile.TemporaryDirectory(prefix="zici-bench-", dir=options.work) as work:
            return _run(options, Path(work))
    except (BenchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _run(options: argparse.Namespace, work: Path) -> int:
    if not options.zici.is_file():
        raise BenchError(f"no {options.zici}: run `cargo build --release`, or pass --zici")
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)
    cores = hardware.pin(options.cores)
    bench = _bench(options, Engines(options.zici.resolve(), work, len(cores)))
    about = _about(bench, cores, options.queries)
    chosen = options.only or (DEFAULT if bench.scale == 1 else DEFAULT_SCALED)
    if bench.earlier:
        chosen = [*chosen, "earlier"]
    rows: list[Row] = []
    for name in filter(chosen.__contains__, GROUPS):
        started = time.monotonic()
        rows += GROUPS[name](bench)
        progress(f"{name}: done in {time.monotonic() - started:.0f} s")
        # After every group, so that a late failure loses nothing.
        if options.out:
            _save(options.out, about, rows)
    print(report.markdown(about, rows), end="")
    return 1 if any(row.reaches(row.must) is False for row in rows) else 0


def _bench(options: argparse.Namespace, engines: Engines) -> Bench:
    base = corpus.prepare(options.corpus.resolve(), engines.work / "corpus.jsonl")
    asked = queries.read(options.queries) if options.queries else queries.sample(base, options.seed)
    count = options.rounds or (3 if options.scale == 1 else 1)
    rounds: dict[Engine, int] = {
        "zici": count,
        "tantivy": options.tantivy_rounds or count,
        "Lucene": options.lucene_rounds or count,
    }
    earlier = options.earlier and options.earlier.resolve()
    scale = options.scale
    return Bench(engines, base, scale, asked.every(scale), rounds, options.seed, earlier)


def _about(bench: Bench, cores: list[int], query_file: Path | None) -> dict[str, str]:
    base, asked = bench.base, bench.queries
    repeated = f", repeated {bench.scale} times" if bench.scale > 1 else ""
    source = query_file.name if query_file else f"the corpus with seed {bench.seed}"
    return {
        "Hardware": hardware.describe(cores),
        "Load average at the start": f"{os.getloadavg()[0]:.2f}",
        "Version": bench.engines.run_zici("--version").stdout.read_text().strip(),
        "Corpus": f"{base.documents:,} documents, {base.bytes / 1e6:.1f} MB{repeated}",
        "Queries": f"{len(asked.ranked):,} ranked and {len(asked.phrases):,} phrases from {source}",
        "Rounds": ", ".join(f"{engine} {count}" for engine, count in bench.rounds.items()),
    }


def _save(out: Path, about: dict[str, str], rows: list[Row]) -> None:
    files = {
        "results.md": report.markdown(about, rows),
        "results.json": report.as_json(about, rows),
    }
    if charted := [row for row in rows if row.charted]:
        files["chart.svg"] = chart.svg(charted, f"{about['Corpus']}. {about['Hardware']}.")
    for name, content in files.items():
        (out / name).write_text(content, encoding="utf-8")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="Measures zici beside tantivy and Lucene, and prints a Markdown table.",
        epilog="Exit status: 0 if every must is met, 1 if one is missed, 2 for an error.",
    )
    add = parser.add_argument
    add("corpus", type=Path, help="uncompressed JSON Lines with id, title and text")
    add("queries", type=Path, nargs="?", help="lines of `or` or `phrase`, a tab and a query")
    add("--only", type=_groups, metavar="GROUP,...", help=", ".join(GROUPS))
    add("--scale", type=_positive, default=1, metavar="N", help="repeat the corpus N times")
    add("--rounds", type=_positive, metavar="N", help="default 3; with --scale, 1")
    add("--tantivy-rounds", type=_positive, metavar="N", help="overrides --rounds for tantivy")
    add("--lucene-rounds", type=_positive, metavar="N", help="overrides --rounds for Lucene")
    add("--cores", type=_cores, metavar="N,...", help="default: the first two")
    add("--seed", type=int, default=1, help="for sampled queries and substrings (default 1)")
    add("--zici", type=Path, default=RELEASE_BINARY, help="default: target/release/zici")
    add("--earlier", type=Path, metavar="FILE", help="also measure beside this other zici")
    add("--work", type=Path, metavar="DIR", help="where temporary indexes go; use a real disk")
    add("--out", type=Path, metavar="DIR", help="write results.md, results.json and chart.svg")
    return parser


def _groups(text: str) -> list[str]:
    names = text.split(",")
    if unknown := [name for name in names if name not in GROUPS]:
        raise argparse.ArgumentTypeError(f"no group {unknown[0]!r}; use {', '.join(GROUPS)}")
    return names


def _cores(text: str) -> list[int]:
    if not all(core.isdecimal() for core in text.split(",")):
        raise argparse.ArgumentTypeError("expected core numbers, like 0,1")
    return [int(core) for core in text.split(",")]


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("expected a whole number of at least 1")
    return int(text)
