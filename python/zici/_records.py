"""Dicts as records: named texts, which the library reads as it would a line of JSON."""

import functools
import itertools
import math
import numbers
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from . import _native
from ._arguments import document_id, field_text

ROLES = ("id", "title", "url", "text")
# A dict may hold itself.
MAX_DEPTH = 32

# A name, a text, and whether that is in a list.
Value: TypeAlias = tuple[str, object, bool]


class Keys(NamedTuple):
    """What becomes of a dict's keys."""

    ids: list[Any]
    # The text, whose type is checked; then the title and URL, which may also be missing.
    exact: list[tuple[str, Any]]
    optional: list[tuple[str, Any]]
    others: list[tuple[str, Any]]
    # The first role that it must have and lacks.
    lacking: str | None


def records(
    items: Iterable[object],
    reader: _native.RecordReader,
    options: Mapping[str, Any],
    needs_ids: bool,
) -> Iterator[tuple[str, object, list[Value]]]:
    """Each dict's id, rest and values."""
    sort = functools.lru_cache(256)(functools.partial(_sort_keys, reader, options, needs_ids))
    for number, item in enumerate(items):
        if not isinstance(item, Mapping):
            raise TypeError(f"documents[{number}] must be a dict, not {type(item).__name__}")
        keys = sort(tuple(item))
        if role := keys.lacking:
            wanted = options.get(f"{role}_field") or role
            shown = repr(wanted) if isinstance(wanted, str) else " or ".join(map(repr, wanted))
            found = ", ".join(map(repr, itertools.islice(item, 20))) or "none"
            raise ValueError(
                f"documents[{number}] has no {shown} (found {found});"
                f" add it, or name the right key with {role}_field="
            )
        values: list[Value] = [(name, item[key], False) for name, key in keys.exact]
        values += [(name, _or_empty(item[key]), False) for name, key in keys.optional]
        for name, key in keys.others:
            values += _flattened(name, item[key], is_listed=False, depth=0)
        id = item[keys.ids[0]] if keys.ids else f"#{number}"
        rest = _or_empty(item.get("rest"))
        yield document_id(id, f"the id of documents[{number}]"), rest, values


def _sort_keys(
    reader: _native.RecordReader, options: Mapping[str, Any], needs_ids: bool, keys: tuple[Any, ...]
) -> Keys:
    key_of = {str(key): key for key in keys}
    roles = dict(zip(ROLES, reader.roles(list(key_of)), strict=True))
    required = {"text", *["id"] * needs_ids} | {
        role for role in ROLES if f"{role}_field" in options
    }
    # Of several fields that are joined as the text, any may be missing.
    exact = roles["text"][:1] if len(options.get("text_field", ())) < 2 else []
    optional = [name for name in roles["title"][:1] + roles["url"][:1] if name not in exact]
    others = [name for name in key_of if name not in exact + optional and reader.wants(name)]

    def paired(names: list[str]) -> list[tuple[str, Any]]:
        return [(name, key_of[name]) for name in names]

    lacking = next((role for role in ROLES if role in required and not roles[role]), None)
    ids = [key_of[name] for name in roles["id"]]
    return Keys(ids, paired(exact), paired(optional), paired(others), lacking)


def _flattened(name: str, value: object, *, is_listed: bool, depth: int) -> Iterator[Value]:
    value = _or_empty(value)
    if isinstance(value, str) or not isinstance(value, Iterable):
        yield name, field_text(value), is_listed
    elif depth == MAX_DEPTH:
        raise ValueError(f"{name.partition('.')[0]!r} is nested over {MAX_DEPTH} deep")
    elif isinstance(value, bytes | bytearray):
        raise TypeError(f"{name!r} holds bytes; decode it first")
    elif isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _flattened(f"{name}.{key}", inner, is_listed=is_listed, depth=depth + 1)
    else:
        for inner in sorted(value, key=str) if isinstance(value, set | frozenset) else value:
            yield from _flattened(name, inner, is_listed=True, depth=depth + 1)


def _or_empty(value: object) -> object:
    """None, and the NaN, NA and NaT that pandas has for an empty cell, mean that there is none."""
    if isinstance(value, str):
        return value
    is_nan = isinstance(value, numbers.Real) and math.isnan(value)
    is_missing = value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")
    return "" if is_missing else value
