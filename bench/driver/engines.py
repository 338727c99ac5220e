"""How to build, search and tokenize with zici and with each peer."""

import json
import os
import shutil
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from . import BenchError
from .corpus import Corpus
from .process import Finished, run
from .queries import Kind

PEERS = Path(__file__).resolve().parent.parent / "peers"
PEER_WARM_UPS = 10
FIELD_FLAGS = ["--field=source", "--field=date:date", "--field=price:number"]

Engine = Literal["zici", "tantivy", "Lucene"]


@dataclass(frozen=True)
class Setup:
    """One way to index a corpus."""

    engine: Engine
    analyzer: str
    store: bool = False
    threads: int | None = None  # one for each core
    memory: str | None = None
    fields: bool = False

    def __str__(self) -> str:
        details = [self.engine, self.analyzer]
        if self.store:
            details.append("with text")
        if self.fields:
            details.append("and fields" if self.store else "with fields")
        if self.threads:
            details.append(f"--threads {self.threads}")
        if self.memory:
            details.append(f"--memory {self.memory}")
        return " ".join(details)


@dataclass(frozen=True)
class Built:
    setup: Setup
    directory: Path
    seconds: float
    peak_bytes: int
    bytes: int
    segments: int

    @property
    def layout(self) -> str:
        return f"{self.segments} segment{'' if self.segments == 1 else 's'}"


@dataclass(frozen=True)
class Timing:
    """One warm pass over a list of queries."""

    mean_micros: float
    hits: int
    counted: int = 0


@dataclass(frozen=True)
class Tokenized:
    mb_per_second: float
    tokens: int


@dataclass(frozen=True)
class Engines:
    zici: Path
    work: Path
    cores: int

    def build(self, setup: Setup, corpus: Corpus, directory: Path) -> Built:
        shutil.rmtree(directory, ignore_errors=True)
        # Otherwise this build's fsync could pay for writing out the last one's files.
        os.sync()
        threads = str(setup.threads or self.cores)
        if setup.engine == "zici":
            flags = ["-a", setup.analyzer, "--threads", threads, *_memory(setup)]
            flags += [] if setup.store else ["--no-store"]
            flags += FIELD_FLAGS if setup.fields else []
            done = self.run_zici("index", corpus.path, "-o", directory, "--json", *flags)
            documents = done.json()["documents"]
            built = self._zici_index(setup, directory, done)
        else:
            flags = ["--store"] if setup.store else []
            flags += ["--fields"] if setup.fields else []
            done = self._run_peer(
                setup, "index", setup.analyzer, corpus.path, directory, threads, *flags
            )
            documents = done.json()["docs"]
            built = _peer_index(setup, directory, done)
        if documents != corpus.documents:
            raise BenchError(f"{setup} indexed {documents} of {corpus.documents} documents")
        return built

    def merge(self, index: Built) -> Built:
        setup, directory = index.setup, index.directory
        if setup.engine == "zici":
            done = self.run_zici("merge", directory, *_memory(setup))
            return self._zici_index(setup, directory, done)
        return _peer_index(setup, directory, self._run_peer(setup, "merge", directory))

    def tokenize(self, setup: Setup, corpus: Corpus) -> Tokenized:
        if setup.engine == "zici":
            flags = ["-a", setup.analyzer, "--count", "--threads", "1", "--json"]
            count = self.run_zici("analyze", *flags, "--input", corpus.path).json()
            return Tokenized(count["bytes"] / 1e6 / count["seconds"], count["tokens"])
        count = self._run_peer(setup, "tokens", setup.analyzer, corpus.path).json()
        return Tokenized(count["mb_per_s"], count["tokens"])

    def search(self, index: Built, kind: Kind, texts: Sequence[str]) -> Timing:
        if index.setup.engine == "zici":
            return self.time_zici(index, texts, *(["--exact"] if kind == "phrase" else []))
        return self.time_peer(index, kind, texts)

    def time_peer(self, index: Built, kind: str, texts: Sequence[str]) -> Timing:
        setup = index.setup
        path = self.work / "queries.tsv"
        path.write_text("".join(f"{kind}\t{text}\n" for text in texts), encoding="utf-8")
        timed = self._run_peer(setup, "search", setup.analyzer, index.directory, path).json()[kind]
        return Timing(timed["mean_us"], timed["hits"], timed.get("counted", 0))

    def time_zici(self, index: Built, texts: Sequence[str], *flags: str) -> Timing:
        """Runs the list twice in one process, and counts the second pass."""
        warm = list(self.ask_zici(index, [*texts, *texts], *flags))[len(texts) :]
        return Timing(
            statistics.fmean(answer["micros"] for answer in warm),
            sum(len(answer["hits"]) for answer in warm),
            sum(answer.get("total", 0) for answer in warm),
        )

    def ask_zici(self, index: Built, texts: Sequence[str], *flags: str) -> Iterator[Any]:
        """One answer for each text. BEIR's format turns query syntax off, as the peers have none."""
        path = self.work / "queries.jsonl"
        lines = (json.dumps({"_id": str(n), "text": text}) + "\n" for n, text in enumerate(texts))
        path.write_text("".join(lines), encoding="utf-8")
        flags = ("--json", "--no-snippets", "--threads", "1", *flags)
        answers = self.run_zici("search", index.directory, "--queries", path, *flags).json_lines()
        for text in texts:
            answer = next(answers, None)
            if answer is None or answer["query"].strip() != text.strip():
                raise BenchError(f"zici did not answer {text!r} in its turn")
            yield answer

    def run_zici(self, *arguments: str | Path) -> Finished:
        return run([self.zici, *arguments], self.work)

    def _run_peer(self, setup: Setup, *arguments: str | Path) -> Finished:
        harness = PEERS / setup.engine.lower() / "run"
        return run([harness, *arguments], self.work, env={"ZICI_PEERS_WARMUP": str(PEER_WARM_UPS)})

    def _zici_index(self, setup: Setup, directory: Path, done: Finished) -> Built:
        size = sum(path.stat().st_size for path in directory.rglob("*") if path.is_file())
        segments = self.run_zici("stats", directory, "--json").json()["segments"]
        return Built(setup, directory, done.seconds, done.peak_bytes, size, segments)


def _peer_index(setup: Setup, directory: Path, done: Finished) -> Built:
    """A peer is charged only the time that it reports itself, without start-up or parsing."""
    own = done.json()
    return Built(setup, directory, own["seconds"], done.peak_bytes, own["bytes"], own["segments"])


def _memory(setup: Setup) -> list[str]:
    return ["--memory", setup.memory] if setup.memory else []
