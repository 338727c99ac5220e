#!/usr/bin/env python3
"""Measure the office readers: PDF against pdftotext, Word against python-docx, and damaged files."""

import argparse
import collections
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path

RUNS = 5


class Visible(HTMLParser):
    """A page's text, read without zici."""

    def __init__(self, page: Path) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.feed(page.read_text(encoding="utf-8").partition("</head>")[2])

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)


def pairs(text: str) -> collections.Counter[str]:
    solid = "".join(text.split())
    return collections.Counter(solid[at : at + 2] for at in range(len(solid) - 1))


def f1(found: str, truth: str) -> float:
    ours, theirs = pairs(found), pairs(truth)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def race(*jobs: Callable[[], object]) -> list[float]:
    """Each job's median seconds, in alternating runs."""
    seconds: list[list[float]] = [[] for _ in jobs]
    for _ in range(RUNS):
        for job, own in zip(jobs, seconds, strict=True):
            started = time.perf_counter()
            job()
            own.append(time.perf_counter() - started)
    return [statistics.median(own) for own in seconds]


def pdf(zici: str, folder: Path) -> None:
    """FOLDER is usr/share/debian-reference, with each language's PDF and its HTML edition."""
    for book in sorted(folder.glob("debian-reference.*.pdf")):
        measure_book(zici, book, sorted(folder.glob(f"*{book.suffixes[-2]}.html")))


def measure_book(zici: str, book: Path, pages: list[Path]) -> None:
    truth = "".join("".join(Visible(page).pieces) for page in pages)
    jobs = [lambda: output(zici, "extract", "--json", book), lambda: output("pdftotext", book, "-")]
    scores = [f1(json.loads(jobs[0]())["text"], truth), f1(jobs[1](), truth)]
    for name, score, seconds in zip(["zici", "pdftotext"], scores, race(*jobs), strict=True):
        print(f"{book.name}\t{name}\tF1 {score:.4f}\t{seconds:.3f} s")


def word(zici: str, folder: Path) -> None:
    """FOLDER holds .docx files. python-docx's time is without that of starting Python."""
    import docx  # type: ignore[import-not-found, unused-ignore]

    files = sorted(folder.glob("*.docx"))

    def peer() -> int:
        length = 0
        for file in files:
            document = docx.Document(str(file))
            rows = (row for table in document.tables for row in table.rows)
            length += sum(len(paragraph.text) for paragraph in document.paragraphs)
            length += sum(len(cell.text) for row in rows for cell in row.cells)
        return length

    # Reading the output would add this script's own time for decoding it.
    command = [zici, "extract", "--json", *map(str, files)]
    ours, theirs = race(lambda: subprocess.check_call(command, stdout=subprocess.DEVNULL), peer)
    print(
        f"{len(files)} files\tzici {ours:.3f} s\tpython-docx {theirs:.3f} s\t{theirs / ours:.1f}x"
    )


def damage(zici: str, folder: Path) -> None:
    """FOLDER holds sound files. Each is cut short and bit-flipped, and read beside a sound text."""
    copies, cap, chance = 300, 1 << 30, random.Random(1)
    files = [file for file in sorted(folder.iterdir()) if file.suffix not in ("", ".py")]
    failures = 0
    for file in files:
        with tempfile.TemporaryDirectory() as scratch:
            for copy in range(copies):
                content = bytearray(file.read_bytes())
                if copy % 4 == 0:
                    del content[chance.randrange(len(content)) :]
                for _ in range([0, 1, 3, 20][copy % 4]):
                    content[chance.randrange(len(content))] ^= 1 << chance.randrange(8)
                Path(scratch, f"{copy}{file.suffix}").write_bytes(content)
                Path(scratch, f"{copy}.txt").write_text("邻居", encoding="utf-8")
            done = subprocess.run(
                [zici, "extract", "--json", scratch],
                check=False,
                capture_output=True,
                timeout=600,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
            )
        neighbours = done.stdout.count('"text":"邻居"'.encode())
        faults = [b"panicked", b"the parser failed", b"was not parsed within"]
        if done.returncode or neighbours < copies or any(own in done.stderr for own in faults):
            failures += 1
            print(f"{file.name}: status {done.returncode}, {neighbours} of {copies} neighbours")
    print(f"{copies * len(files)} damaged copies of {len(files)} files: {failures} files failed")
    sys.exit(bool(failures))


def main() -> None:
    jobs = {job.__name__: job for job in [pdf, word, damage]}
    usage = "\n".join(f"{name}: {job.__doc__}" for name, job in jobs.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=usage, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=jobs)
    parser.add_argument("zici", help="path of the binary")
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    jobs[args.job](args.zici, args.folder)


if __name__ == "__main__":
    main()
