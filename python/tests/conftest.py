"""The tests use the installed package, each in an empty working directory."""

import subprocess
import sysconfig
from collections.abc import Callable
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _empty_directory(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def samples() -> Path:
    return Path(__file__).parents[2] / "corpora" / "samples"


@pytest.fixture
def command() -> Callable[..., str]:
    """Runs the `zici` that the wheel installed, and returns what it prints."""
    executable = Path(sysconfig.get_path("scripts"), "zici")
    return lambda *arguments: subprocess.check_output([executable, *arguments], encoding="utf-8")
