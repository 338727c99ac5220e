"""Corpus statistics, as rows that pandas takes.

Each function takes an `Index`, the path of one, or documents as `Index.build` takes them. Its
options are the flags of its command, with `_` for `-`, and the options for reading documents.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias, cast

from . import _native
from ._analyzer import Analyzer
from ._arguments import is_path
from ._index import Index, _resources
from ._search import _each, _equalities
from ._source import ReadOptions, Source, open_source, warn

Corpus: TypeAlias = Index | Source

_MANY = {"filter", "against_filter", "term", "pos"}
_ABOUT_WORDS = ("analyzer", "user_dict", "stop_words")
_OTHERS = (*_ABOUT_WORDS, "strict", "threads", "memory")


class Rows(list[dict[str, Any]]):
    """A list of dicts. Its attributes hold for the whole table, however few rows `k` asked for."""

    columns: list[str]
    total: int
    documents: int
    tokens: int | None = None
    reference_tokens: int | None = None
    occurrences: int | None = None


def concordance(corpus: Corpus, query: str, **options: Any) -> Rows:
    """Every occurrence of `query`: its id, field, start, end, left, match and right.

    Options: regex, verbatim, word, near, window, width, sort, sample, seed, filter and k.
    """
    rows, warnings = _count("concordance", corpus, None, {**options, "q": _text(query, "query")})
    warn(warnings)
    return rows


def frequencies(corpus: Corpus, **options: Any) -> Rows:
    """The commonest `k` words (50; 0 for all), with their counts, range and dispersion.

    Options: ngram, characters, by, term, min_count, min_length, max_length, pos, sort and filter.
    `analyzer` (jieba), `user_dict` and `stop_words` are as for an `Analyzer`.
    """
    rows, warnings = _count("frequencies", corpus, None, options)
    warn(warnings)
    return rows


def collocates(corpus: Corpus, word: str, **options: Any) -> Rows:
    """The words near `word` in a sentence, with log_dice, mi, t and log_likelihood.

    Options: window, left, right, measure, and those of `frequencies` that choose and order words.
    """
    rows, warnings = _count("collocates", corpus, None, {**options, "q": _text(word, "word")})
    warn(warnings)
    return rows


def keywords(corpus: Corpus, *, against: Corpus | None = None, **options: Any) -> Rows:
    """What is typical of the documents that pass `filter`, with log_likelihood and log_ratio.

    The reference is the other documents, or `against`, or those that pass `against_filter`.
    """
    rows, warnings = _count("keywords", corpus, against, options)
    warn(warnings)
    return rows


def new_words(corpus: Corpus, **options: Any) -> Rows:
    """Strings that act as words and that the dictionary lacks, with their cohesion and freedom.

    Options: min_count, min_cohesion, min_freedom, sort, filter and k.
    """
    rows, warnings = _count("new-words", corpus, None, options)
    warn(warnings)
    return rows


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    return value


def _count(
    name: str, corpus: Corpus, against: Corpus | None, options: Mapping[str, Any]
) -> tuple[Rows, list[str]]:
    own = _native.statistic_options(name)
    for option in options.keys() - {*own, *_OTHERS, *ReadOptions.__annotations__}:
        known = ", ".join([*(it for it in own if it != "q"), *_OTHERS])
        raise TypeError(f"{option!r} is not an option of {name}; they are {known}")
    request = [(it, text) for it in own for text in _texts(it, options.get(it))]
    analyzer = _analyzer(*map(options.get, _ABOUT_WORDS))
    resources = _resources(options.get("threads"), options.get("memory"))
    reading = {it: options[it] for it in options if it in ReadOptions.__annotations__}
    unused = list(reading)
    warnings: list[str] = []

    def opened(given: Corpus) -> _native.Corpus:
        if is_path(given) and _native.Index.exists(str(given)):
            given = Index(given)
        if isinstance(given, Index):
            return _native.Corpus.of_index(given._inner)
        unused.clear()
        source, _ = open_source(
            given, cast(ReadOptions, reading), strict=bool(options.get("strict")), needs_ids=False
        )
        read, own_warnings = _native.Corpus.read(source, resources)
        warnings.extend(own_warnings)
        return read

    corpora = opened(corpus), None if against is None else opened(against)
    if unused:
        raise TypeError(f"{unused[0]} is an option for reading documents, and this is an index")
    found, columns, summary = _native.statistic(name, corpora, analyzer._inner, request, resources)
    rows = Rows(found)
    vars(rows).update(json.loads(summary), columns=columns)
    return rows, warnings


def _analyzer(analyzer: Any, user_dict: Any, stop_words: Any) -> Analyzer:
    if not isinstance(analyzer, Analyzer):
        return Analyzer(analyzer or "jieba", user_dict=user_dict, stop_words=stop_words)
    if user_dict is not None or stop_words is not None:
        raise TypeError("an Analyzer has its own lists; give user_dict and stop_words to it")
    return analyzer


def _texts(name: str, value: Any) -> Iterator[str]:
    """An option as the text that the command line would be given."""
    if value is None:
        return
    if name.endswith("filter") and isinstance(value, Mapping):
        yield from _equalities(value)
    elif name in _MANY:
        yield from map(str, _each(value))
    else:
        yield str(value).lower() if isinstance(value, bool) else str(value)
