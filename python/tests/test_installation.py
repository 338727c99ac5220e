import doctest
import importlib.metadata
import shutil
import sysconfig
from collections.abc import Callable
from pathlib import Path

import zici


def test_the_command_is_a_native_executable(command: Callable[..., str]) -> None:
    executable = shutil.which("zici", path=sysconfig.get_path("scripts"))
    assert executable
    # ELF, Mach-O or PE, and so not a script.
    assert Path(executable).read_bytes().startswith((b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ"))
    assert command("--version").split() == ["zici", zici.__version__]
    assert zici.__version__ == importlib.metadata.version("zici")


def test_the_types_are_installed() -> None:
    installed = {path.name for path in Path(zici.__file__).parent.iterdir()}
    assert {"py.typed", "_native.pyi"} <= installed


def test_the_examples_give_what_they_show() -> None:
    manual = str(Path(__file__).parents[2] / "docs" / "python.md")
    for results in (doctest.testfile(manual, False, encoding="utf-8"), doctest.testmod(zici)):
        assert results.attempted > 0 and results.failed == 0
