"""Describes the machine, and keeps every engine on the same cores."""

import os
import platform
import re
from pathlib import Path

from . import BenchError


def pin(cores: list[int] | None) -> list[int]:
    """Pins this process, and so all that it starts. The default is the first two cores."""
    if not hasattr(os, "sched_setaffinity"):
        raise BenchError("the benchmark pins processes to cores, and so needs Linux")
    allowed = os.sched_getaffinity(0)
    chosen = set(cores or sorted(allowed)[:2])
    if not chosen <= allowed:
        raise BenchError(f"--cores must be among {','.join(map(str, sorted(allowed)))}")
    os.sched_setaffinity(0, chosen)
    return sorted(chosen)


def describe(cores: list[int]) -> str:
    model = re.search(r"^model name\s*: (.+)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return (
        f"{model[1] if model else 'unnamed processor'} ({platform.machine()}), "
        f"{len(cores)} of {os.cpu_count()} cores, {memory / 2**30:.0f} GiB, "
        f"Linux {platform.release().split('-')[0]}"
    )
