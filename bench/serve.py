#!/usr/bin/env python3
"""Loads `zici serve` with wrk, on loopback, while `zici add` commits. See docs/web.md."""

import argparse
import itertools
import json
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from driver import BenchError, corpus, hardware, process, queries
from driver.cli import RELEASE_BINARY

DOCUMENTS_PER_COMMIT = 100
SECONDS_BETWEEN_COMMITS = 1.0
# It has no literal to narrow the search by, so all the text is read, and slowly.
COSTLY = urllib.parse.urlencode({"q": r"(\w+\W){3}\w{40}\b\s{9}", "regex": 1, "total": 1})
SECONDS_BEFORE_ABANDONING = 0.5
SECONDS_BETWEEN_ABANDONINGS = 2.0
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Exit status 1 means errors.")
    add = parser.add_argument
    add("corpus", type=Path, help="uncompressed JSON Lines with id, title and text")
    add("queries", type=Path, nargs="?", help="lines of `or` or `phrase`, a tab and a query")
    add("--seconds", type=int, default=30, help="default 30")
    add("--connections", type=int, default=8, help="default 8")
    add("--abandon", type=int, default=0, metavar="N", help="costly queries to keep abandoning")
    add("--zici", type=Path, default=RELEASE_BINARY, help="default: target/release/zici")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory(prefix="zici-serve-") as work:
            return measure(options, Path(work))
    except (BenchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


def measure(options: argparse.Namespace, work: Path) -> int:
    cores = hardware.pin(None)
    documents = corpus.prepare(options.corpus, work / "corpus.jsonl")
    asked = queries.read(options.queries) if options.queries else queries.sample(documents, 1)
    zici, index = options.zici.resolve(), work / "index"
    process.run([zici, "index", documents.path, "-o", index], work)

    stop = threading.Event()
    with serving(zici, index) as url, ThreadPoolExecutor() as pool:
        cost = time_costly_query(url) if options.abandon else ""
        abandoning = pool.submit(abandon_until, stop, url, options.abandon)
        committing = pool.submit(commit_until, stop, zici, index, documents, url)
        try:
            load = run_wrk(url, asked, options, work / "wrk")
        finally:
            stop.set()
        commits, unseen = committing.result()
        abandoned = abandoning.result()

    print(f"{hardware.describe(cores)}; {documents.documents:,} documents")
    print(f"requests  {load['requests']:,} over {options.connections} connections")
    print(f"commits   {commits}, of which {unseen} not seen by the next request")
    if options.abandon:
        print(f"abandoned {abandoned}, {options.abandon} at a time; one alone {cost}")
    print(f"errors    {load['errors']}")
    print(f"rate      {load['requests'] / load['seconds']:,.0f} requests/s")
    print(f"latency   median {load['median_ms']:.1f} ms, p99 {load['p99_ms']:.1f} ms")
    print(f"slowest   {load['max_ms']:.1f} ms")
    return 0 if load["requests"] and commits and not load["errors"] and not unseen else 1


def run_wrk(
    url: str, asked: queries.Queries, options: argparse.Namespace, work: Path
) -> dict[str, float]:
    """Ranked and exact searches take turns."""
    pairs = itertools.zip_longest(asked.ranked, asked.phrases)
    searches = [{"q": q, "exact": exact} for pair in pairs for exact, q in enumerate(pair) if q]
    work.mkdir()
    targets = work / "targets.txt"
    targets.write_text("".join(f"/api/search?{urllib.parse.urlencode(s)}\n" for s in searches))
    wrk: list[str | Path] = ["wrk", "--threads", "1", "--timeout", "10s"]
    wrk += ["--connections", str(options.connections), "--duration", f"{options.seconds}s"]
    wrk += ["--script", Path(__file__).with_suffix(".lua"), url, "--", targets]
    return dict(json.loads(process.run(wrk, work).stdout.read_text().splitlines()[-1]))


@contextmanager
def serving(zici: Path, index: Path) -> Iterator[str]:
    command: process.Command = [zici, "serve", index, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip() if server.stdout else ""
            if not url:
                raise BenchError("`zici serve` did not start")
            yield url
        finally:
            server.terminate()


def time_costly_query(url: str) -> str:
    started = time.monotonic()
    try:
        DIRECT.open(f"{url}api/search?{COSTLY}", timeout=60).close()
    except urllib.error.HTTPError as error:
        if error.code != 503:
            raise
        return f"is stopped at the time limit, after {time.monotonic() - started:.1f} s"
    return f"takes {time.monotonic() - started:.1f} s"


def abandon_until(stop: threading.Event, url: str, at_once: int) -> int:
    """Sends costly queries and hangs up, as closing their tabs does. Counts them."""
    server = urllib.parse.urlsplit(url)
    request = f"GET /api/search?{COSTLY} HTTP/1.1\r\nHost: {server.netloc}\r\n\r\n".encode()
    abandoned = 0
    while not stop.wait(SECONDS_BETWEEN_ABANDONINGS):
        with ExitStack() as tabs:
            for _ in range(at_once):
                tab = socket.create_connection((server.hostname, server.port or 80))
                tabs.enter_context(tab).sendall(request)
            stop.wait(SECONDS_BEFORE_ABANDONING)
        abandoned += at_once
    return abandoned


def commit_until(
    stop: threading.Event, zici: Path, index: Path, documents: corpus.Corpus, url: str
) -> tuple[int, int]:
    """Adds copies of the corpus's documents. Counts the commits, and those the server missed."""
    batch = index.with_name("batch.jsonl")
    copies = (d._replace(id=uuid.uuid4().hex) for d in itertools.cycle(documents))
    commits = unseen = 0
    while not stop.wait(SECONDS_BETWEEN_COMMITS):
        chosen = itertools.islice(copies, DOCUMENTS_PER_COMMIT)
        batch.write_text("".join(json.dumps(d._asdict()) + "\n" for d in chosen))
        indexed = process.run([zici, "add", index, batch, "--json"], index.parent).json()
        commits += 1
        with DIRECT.open(f"{url}api/status", timeout=10) as status:
            unseen += json.load(status)["documents"] != indexed["documents"]
    return commits, unseen


if __name__ == "__main__":
    sys.exit(main())
