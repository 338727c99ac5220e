"""The build backend: maturin's, with the native `zici` command added to each wheel.

maturin builds an extension module or an executable, never both. So cargo builds the command first,
and maturin finds it among the wheel's data as a script, which installers put on PATH unchanged.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin

Settings = Mapping[str, Any] | None

# Selecting the extension too, as maturin will, gives every dependency the same features in both
# builds, so that it is compiled once.
BUILD_COMMAND = [
    *("cargo", "build", "--locked", "--bin", "zici", "--message-format=json-render-diagnostics"),
    *("--package", "zici", "--package", "zici-python", "--features", "zici-python/wheel"),
]


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with _scripts_folder() as scripts:
        shutil.copy(_build_command(config_settings), scripts)
        return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with _scripts_folder() as scripts:
        shutil.copy(_build_command(config_settings), scripts)
        return maturin.build_editable(wheel_directory, config_settings, metadata_directory)


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    with _scripts_folder():
        return maturin.build_sdist(sdist_directory, config_settings)


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Settings = None
) -> str:
    with _scripts_folder():
        return maturin.prepare_metadata_for_build_wheel(metadata_directory, config_settings)


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel


@contextmanager
def _scripts_folder() -> Iterator[Path]:
    if shutil.which("cargo") is None:
        sys.exit("error: building zici needs Rust; install it from https://rustup.rs")
    os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"
    data = Path(maturin.get_config()["data"])
    (data / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        yield data / "scripts"
    finally:
        shutil.rmtree(data)


def _build_command(config_settings: Settings) -> str:
    """Builds for the same profile and target as maturin is asked to. Returns the executable."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    parser.add_argument("--target-dir")
    parser.add_argument("--jobs", "-j")
    shared, _ = parser.parse_known_args(maturin.get_maturin_pep517_args(config_settings))
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in vars(shared).items() if value]
    cargo = subprocess.run([*BUILD_COMMAND, *flags], stdout=subprocess.PIPE, check=False)
    if cargo.returncode != 0:
        sys.exit("error: cargo could not build the zici command")
    messages = (json.loads(line) for line in cargo.stdout.splitlines() if line.startswith(b"{"))
    return str(next(message["executable"] for message in messages if message.get("executable")))
