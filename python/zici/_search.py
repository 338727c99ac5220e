"""A search's options and its answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, TypedDict

from . import _native
from ._analyzer import WordList, word_list
from ._arguments import count, field_text

_TAKES = dict(_native.Index.parameters())
_COUNTS = ("k", "offset", "facet_limit")


class SearchOptions(TypedDict, total=False):
    """The flags of `zici search`, under the same names. None leaves one unset."""

    exact: bool
    verbatim: bool
    regex: bool
    plain: bool
    match: Literal["any", "words", "all"]
    all: bool
    synonyms: WordList | None
    pinyin: bool
    k: int
    offset: int
    filter: str | Iterable[str] | Mapping[str, Any] | None
    sort: str | None
    facet: str | Iterable[str] | None
    facet_limit: int
    total: bool
    snippets: bool
    explain: bool
    timeout: float | None
    scoring: Literal["bm25", "tfidf"]
    k1: float
    b: float
    title_weight: float
    pair_weight: float
    word_weight: float
    question_weight: float


class Hits(list[dict[str, Any]]):
    """A list of hits. Its attributes are the other keys of `zici search --json`."""

    query: str
    micros: float
    total: int | None = None
    facets: dict[str, list[dict[str, Any]]] | None = None
    removed_by: str | None = None
    suggestion: str | None = None
    explanation: dict[str, Any] | None = None


def hits(answer: tuple[list[dict[str, Any]], dict[str, Any]]) -> Hits:
    found, others = Hits(answer[0]), answer[1]
    del others["hits"]
    vars(found).update(others)
    return found


def request(options: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The options as the text that the command line would be given."""
    for name in options:
        if name not in _TAKES:
            raise TypeError(f"{name!r} is not a search option; they are {', '.join(_TAKES)}")
    return [(name, text) for name, value in options.items() for text in _texts(name, value)]


def _texts(name: str, value: Any) -> Iterable[str]:
    if name in _COUNTS:
        return [str(count(value, name))]
    if value is None:
        return []
    if _TAKES[name] == "switch":
        return ["1" if value else "0"]
    if _TAKES[name] == "files":
        return [as_text(name, value)]
    if name == "filter" and isinstance(value, Mapping):
        return _equalities(value)
    return map(str, _each(value) if _TAKES[name] == "many" else [value])


def as_text(name: str, value: Any) -> str:
    """One value of an option. Synonyms are a file, or a list of lines and `Path`s."""
    if _TAKES.get(name) != "files":
        return str(value)
    files, lines = word_list(value, name)
    return f"{_native.Index.read_synonyms(files)}\n{lines}" if files else lines


def _each(value: Any) -> list[Any]:
    is_one = isinstance(value, str | bytes) or not isinstance(value, Iterable)
    return [value] if is_one else list(value)


def _equalities(wanted: Mapping[str, Any]) -> Iterator[str]:
    for field, values in wanted.items():
        if not (values := _each(values)):
            raise ValueError(f"the filter on {field!r} has no value; leave it out to keep all hits")
        # The space keeps a value that starts with = out of the sign.
        yield from (f"{field}= {'' if value is None else field_text(value)}" for value in values)
