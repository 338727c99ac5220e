"""What may be given as analyzers, queries, judgments, runs and baselines."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from . import _native
from ._analyzer import Analyzer, unwrap
from ._arguments import StrPath, count, document_id, is_data_frame, is_path, several, strings

Analyzers: TypeAlias = Iterable[Analyzer | StrPath] | Mapping[str, Analyzer | StrPath]
Sentences: TypeAlias = StrPath | Iterable[Iterable[str]]
Queries: TypeAlias = StrPath | Iterable[str] | Mapping[str, int] | Mapping[Any, str]
Qrels: TypeAlias = (
    StrPath | Iterable[StrPath] | Mapping[Any, Mapping[Any, int]] | Iterable[Mapping[str, Any]]
)
Run: TypeAlias = StrPath | Mapping[Any, Mapping[Any, float]]
Baseline: TypeAlias = StrPath | Mapping[str, Any] | list[dict[str, Any]]


def contenders(analyzers: Analyzers | None) -> list[tuple[str, _native.Analyzer]]:
    if isinstance(analyzers, Mapping):
        return [(name, unwrap(analyzer)) for name, analyzer in analyzers.items()]
    given = _native.DEFAULT_ANALYZERS if analyzers is None else several(analyzers, "analyzers")
    named = [(inner.name(), inner) for inner in map(unwrap, given)]
    if len(dict(named)) < len(named):
        raise ValueError("two analyzers have the same name; give a dict of names and analyzers")
    return named


def paths(given: StrPath | Iterable[StrPath] | None) -> list[str]:
    if isinstance(given, str | os.PathLike):
        return [os.fspath(given)]
    return [os.fspath(path) for path in given or ()]


def file_or_lines(given: StrPath | Iterable[str] | None, name: str) -> str | list[str] | None:
    if given is None:
        return None
    return os.fspath(given) if isinstance(given, str | os.PathLike) else strings(given, name)


def sentences(given: Sentences, name: str) -> str | list[list[str]]:
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    found = []
    for number, words in enumerate(several(given, name)):
        if isinstance(words, str):
            raise TypeError(f"{name}[{number}] must be a list of words, not a str; use split()")
        found.append(strings(words, f"{name}[{number}]"))
    return found


def labels(
    queries: Queries | None,
    qrels: Qrels | None,
    split: str | None = None,
    allow_missing: bool = False,
) -> dict[str, object]:
    return {
        "queries": None if queries is None else _queries(queries),
        "qrels": [] if qrels is None else _qrels(qrels),
        "split": split,
        "allow_missing": allow_missing,
    }


def _queries(given: Any) -> str | list[tuple[str, str, int]]:
    if is_path(given):
        return os.fspath(given)
    # A Series from value_counts() iterates over its counts, and one of texts over those.
    if getattr(getattr(given, "dtype", None), "kind", "") in ("i", "u") and hasattr(given, "items"):
        given = dict(given.items())
    if not isinstance(given, Mapping):
        return [(str(line), text, 1) for line, text in enumerate(strings(given, "queries"), 1)]
    if all(isinstance(value, str) for value in given.values()):
        return [(document_id(id, "a query's id"), text, 1) for id, text in given.items()]
    return [
        (str(line), text, count(given[text], f"the count of {text!r}"))
        for line, text in enumerate(strings(given, "queries"), 1)
    ]


def _qrels(given: Any) -> list[str] | list[list[tuple[str, str, int]]]:
    if is_path(given):
        return [os.fspath(given)]
    if isinstance(given, Mapping):
        rows = [(query, id, grade) for query, of in given.items() for id, grade in of.items()]
    else:
        items = given.to_dict("records") if is_data_frame(given) else list(given)
        if all(map(is_path, items)):
            return paths(items)
        rows = [(row["query_id"], row["doc_id"], row["grade"]) for row in items]
    grades = [(document_id(query), document_id(id), _grade(grade)) for query, id, grade in rows]
    return [[(query, id, grade) for query, id, grade in grades if grade is not None]]


def _grade(value: Any) -> int | None:
    """None for a row that is not graded yet."""
    if value is None or type(value).__name__ == "NAType" or value == "":
        return None
    grade = float(value)
    if not grade.is_integer() and not math.isnan(grade):
        raise ValueError(f"a grade must be a whole number, not {value!r}")
    return None if math.isnan(grade) else int(grade)


def run(given: Run) -> str | dict[str, dict[str, float]]:
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    if not isinstance(given, Mapping) or not all(isinstance(of, Mapping) for of in given.values()):
        raise TypeError("run must be a TREC file, or {query id: {document id: score}}")
    scores = {
        document_id(query): {document_id(id): float(score) for id, score in hits.items()}
        for query, hits in given.items()
    }
    for query, hits in scores.items():
        if any(map(math.isnan, hits.values())):
            raise ValueError(f"a score for query {query!r} is NaN, which has no rank")
    return scores


def gate(baseline: Baseline | None, max_drop: float) -> tuple[str | tuple[str], float] | None:
    if baseline is None:
        return None
    if isinstance(baseline, str | os.PathLike):
        return os.fspath(baseline), max_drop
    return (json.dumps(baseline),), max_drop
