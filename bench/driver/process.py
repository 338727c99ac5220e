"""Runs one program, and measures it from outside."""

import json
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import BenchError

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Finished:
    seconds: float
    # Linux never reports less than the driver's own peak, so the driver streams the corpus.
    peak_bytes: int
    stdout: Path

    def json_lines(self) -> Iterator[Any]:
        with self.stdout.open("rb") as lines:
            yield from map(json.loads, lines)

    def json(self) -> Any:
        return json.loads(self.stdout.read_bytes())


def run(
    command: Command,
    work: Path,
    *,
    statuses: Collection[int] = (0,),
    env: Mapping[str, str] | None = None,
) -> Finished:
    """Output goes to a file, good until the next run: reading a pipe would compete for a core."""
    stdout = work / "stdout"
    environment = {**os.environ, **(env or {})}
    with stdout.open("wb") as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        try:
            child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, env=environment
            )
        except OSError as error:
            raise BenchError(f"cannot run {command[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in statuses:
            err.seek(0)
            raise BenchError(
                f"`{shlex.join(map(str, command))}` ended with status {child.returncode}:\n"
                + err.read().decode(errors="replace")[-2000:]
            )
    return Finished(seconds, usage.ru_maxrss * 1024, stdout)
