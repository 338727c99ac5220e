"""Checks of arguments that Python would otherwise misread in silence."""

import operator
import os
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias, TypeGuard, TypeVar

StrPath: TypeAlias = str | os.PathLike[str]
T = TypeVar("T")


def is_path(value: object) -> TypeGuard[StrPath]:
    return isinstance(value, str | os.PathLike)


def is_data_frame(value: object) -> bool:
    return hasattr(value, "itertuples") and hasattr(value, "columns")


def several(values: Iterable[T], name: str) -> Iterable[T]:
    """Refuses what would iterate as something other than its items: characters, column names."""
    if isinstance(values, str | bytes):
        kind = type(values).__name__
        raise TypeError(f"{name} must be a list or other iterable, not one {kind}; put it in [ ]")
    if is_data_frame(values):
        raise TypeError(f"{name} must not be a whole DataFrame; give one of its columns")
    return values


def strings(values: Iterable[object], name: str) -> list[str]:
    found = []
    for number, value in enumerate(several(values, name)):
        if not isinstance(value, str):
            raise TypeError(f"{name}[{number}] must be a str, not {type(value).__name__}")
        value.encode()  # Raises for a lone surrogate, and says where it is.
        found.append(value)
    return found


def count(value: SupportsIndex, name: str, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    number = operator.index(value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    return number


def field_text(value: object) -> str:
    """A field's value as JSON would have it. pandas makes floats of whole numbers beside a gap."""
    if type(value).__name__ in ("bool", "bool_"):
        return str(value).lower()
    is_whole = isinstance(value, float) and value.is_integer()
    return str(value).removesuffix(".0") if is_whole else str(value)


def document_id(value: Any, name: str = "an id") -> str:
    """An integer stands for its digits. A float does not: it may have lost some of them."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(
            f"{name} must be a str or an int, not {type(value).__name__} ({value!r});"
            " with pandas, read the column with dtype=str"
        )
    return str(operator.index(value))
