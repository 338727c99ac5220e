"""What may be given as documents: paths, dicts or a DataFrame."""

import itertools
import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias, TypedDict

from . import _native
from ._arguments import StrPath, is_data_frame, is_path, strings
from ._records import ROLES, records

Source: TypeAlias = StrPath | Iterable[StrPath] | Iterable[Mapping[str, Any]]

RECORD_OPTIONS = {f"{role}_field" for role in (*ROLES, "html")} | {"fields", "all_fields", "rest"}
FLAG_OPTIONS = {"lines", "all_text", "follow", "all_fields", "no_rest", "rest"}
LIST_OPTIONS = {"glob", "text_field", "html_field", "fields"}


class ReadOptions(TypedDict, total=False):
    """The command line's input flags. Only `rest` and those about fields apply to dicts."""

    format: str
    encoding: str
    lines: bool
    all_text: bool
    follow: bool
    glob: str | Iterable[str]
    id_field: str
    title_field: str
    url_field: str
    text_field: str | Iterable[str]
    html_field: str | Iterable[str]
    fields: str | Iterable[str]
    all_fields: bool
    passages: int
    overlap: int
    no_rest: bool
    rest: bool


class InputWarning(UserWarning):
    """Part of the input was skipped, replaced or read with a loss."""


def warn(messages: Iterable[str]) -> None:
    """Blames the caller of the function that calls this one."""
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=3)


def open_source(
    source: Source,
    options: ReadOptions,
    *,
    strict: bool = False,
    needs_ids: bool = True,
    index: str | None = None,
) -> tuple[_native.Source, bool]:
    """Returns the source, and whether it is an empty iterable. Dicts keep the fields of `index`."""
    given = _checked(options)
    items = _items(source)
    head = list(itertools.islice(items, 1))
    items = itertools.chain(head, items)
    if head and is_path(head[0]):
        paths = [_path(item) for item in items]
        file_format = given.pop("format", None)
        return _native.Source.files(paths, file_format, json.dumps(given), strict), False
    if head and (unused := given.keys() - RECORD_OPTIONS):
        raise TypeError(f"{min(unused)} is an option for reading files, and these are not paths")
    given = {name: value for name, value in given.items() if name in RECORD_OPTIONS}
    reader = _native.RecordReader(json.dumps(given), _native.Index(index) if index else None)
    return _native.Source.records(records(items, reader, given, needs_ids), reader), not head


def _checked(options: Mapping[str, Any]) -> dict[str, Any]:
    given = {}
    for name, value in options.items():
        if name not in ReadOptions.__annotations__:
            known = ", ".join(ReadOptions.__annotations__)
            raise TypeError(f"unexpected keyword argument {name!r}; input options are {known}")
        if value is None:
            continue
        if name in LIST_OPTIONS:
            value = strings([value] if isinstance(value, str) else value, name)
        elif name in {"passages", "overlap"}:
            if type(value) is not int or value < 0:
                raise TypeError(f"{name} must be a number of characters, not {value!r}")
        elif not isinstance(value, kind := bool if name in FLAG_OPTIONS else str):
            raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
        given[name] = value
    return given


def _items(source: Any) -> Iterator[Any]:
    if is_path(source):
        return iter([source])
    if is_data_frame(source):
        columns = list(source.columns)
        rows = source.itertuples(index=False, name=None)
        return (dict(zip(columns, row, strict=True)) for row in rows)
    if isinstance(source, Mapping):
        raise TypeError("documents must be a list or other iterable of dicts; put one in [ ]")
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise TypeError(f"documents must be paths or dicts, not {type(source).__name__}")
    return iter(source)


def _path(item: object) -> str:
    if not is_path(item):
        raise TypeError(f"documents must be all paths or all dicts; found {type(item).__name__}")
    if isinstance(item, str) and item != "-" and not os.path.lexists(item):
        shown = item if len(item) <= 200 else item[:40] + "…"
        raise FileNotFoundError(
            f"there is no file or folder {shown!r}; a str is a path here, so give a text as"
            ' {"id": …, "text": …}, or a web page to extract_html()'
        )
    return os.fspath(item)
