"""Comparing analyzers, and scoring them against labels."""

from __future__ import annotations

import html
import json
import math
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._analyzer import Analyzer, unwrap
from ._arguments import StrPath, count, document_id, several, strings
from ._source import ReadOptions, Source, open_source, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack

Sentences: TypeAlias = StrPath | Iterable[Iterable[str]]
Run: TypeAlias = StrPath | Mapping[Any, Mapping[Any, float]]


class Report(dict[str, Any]):
    """What `zici compare --json` prints. It prints as tables, and a notebook shows its charts."""

    _text: str
    _html: str

    def to_html(self) -> str:
        """The report as one self-contained web page."""
        return self._html

    def __str__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        # In a frame, since the page styles its whole document.
        style = "width: 100%; height: 80vh; min-height: 40em; border: 0"
        page = html.escape(self._html)
        return f'<iframe title="Analyzer comparison" style="{style}" srcdoc="{page}"></iframe>'


def compare(
    documents: Source = (),
    analyzers: Iterable[Analyzer | StrPath] | Mapping[str, Analyzer | StrPath] | None = None,
    *,
    queries: StrPath | Iterable[str] | None = None,
    gold: Sentences | None = None,
    beir: StrPath | None = None,
    split: str | None = None,
    text: str | None = None,
    sample: int | None = _native.SAMPLE_BYTES,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Report:
    """Finds which analyzer suits some documents. It needs no labels.

    `documents` are as `Index.build` takes them, but need no ids. The default `analyzers` are
    hybrid, cjk, jieba and whitespace; a dict gives each a name. `queries` replace the ones drawn
    from the text, `gold` adds segmentation scores, `beir` adds ranking scores, and the tokens of
    `text` are shown. The comparison is made on about `sample` bytes of text, or with None on all.
    """
    if split is not None and beir is None:
        raise TypeError("split chooses among the judgments of beir; give that too")
    if not isinstance(text, str | None):
        raise TypeError(f"text must be one str, not {type(text).__name__}")
    comparison = {
        "queries": None if queries is None else _file_or_lines(queries, "queries"),
        "gold": None if gold is None else _sentences(gold, "gold"),
        "beir": beir,
        "split": split,
        "text": text,
        "sample": None if sample is None else count(sample, "sample, in bytes,", 1),
        "seed": count(seed, "seed"),
    }
    contenders = _contenders(_native.DEFAULT_ANALYZERS if analyzers is None else analyzers)
    source, _ = open_source(documents, options, needs_ids=False)
    figures, tables, page, warnings = _native.compare(source, contenders, comparison)
    warn(warnings)
    report = Report(json.loads(figures))
    report._text, report._html = tables, page
    return report


def eval_segmentation(
    gold: Sentences,
    analyzer: Analyzer | StrPath | None = None,
    *,
    predicted: Sentences | None = None,
    words: StrPath | Iterable[str] | None = None,
) -> dict[str, Any]:
    """Scores the words of an analyzer (jieba by default), or another tool's `predicted` ones.

    `gold` and `predicted` are each a file, or a list of sentences that are lists of words.
    `words` is the known vocabulary, for recall in and out of it.
    """
    if analyzer is not None and predicted is not None:
        raise TypeError("give an analyzer or predicted, not both")
    scores = _native.eval_segmentation(
        _sentences(gold, "gold"),
        unwrap(analyzer or "jieba") if predicted is None else _sentences(predicted, "predicted"),
        None if words is None else _file_or_lines(words, "words"),
    )
    return dict(json.loads(scores))


def eval_retrieval(
    beir: StrPath,
    analyzer: Analyzer | StrPath | None = None,
    *,
    run: Run | None = None,
    split: str | None = None,
) -> dict[str, Any]:
    """Scores the ranking of an analyzer (hybrid by default), or another system's `run`.

    `beir` is a BEIR folder. `run` is a TREC file, or `{query id: {document id: score}}`.
    """
    if analyzer is not None and run is not None:
        raise TypeError("give an analyzer or run, not both")
    subject = unwrap(analyzer or "hybrid") if run is None else _run(run)
    encoded, warnings = _native.eval_retrieval(os.fspath(beir), subject, split)
    scores = dict(json.loads(encoded))
    if run is not None and scores["unanswered"] == scores["queries"]:
        warnings.append("the run answers no judged query; check that both use the same query ids")
    warn(warnings)
    return scores


def _contenders(
    analyzers: Iterable[Analyzer | StrPath] | Mapping[str, Analyzer | StrPath],
) -> list[tuple[str, _native.Analyzer]]:
    if isinstance(analyzers, Mapping):
        return [(name, unwrap(analyzer)) for name, analyzer in analyzers.items()]
    named = [(inner.name(), inner) for inner in map(unwrap, several(analyzers, "analyzers"))]
    if len(dict(named)) < len(named):
        raise ValueError("two analyzers have the same name; give a dict of names and analyzers")
    return named


def _file_or_lines(given: StrPath | Iterable[str], name: str) -> str | list[str]:
    return os.fspath(given) if isinstance(given, str | os.PathLike) else strings(given, name)


def _sentences(given: Sentences, name: str) -> str | list[list[str]]:
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    sentences = []
    for number, words in enumerate(several(given, name)):
        if isinstance(words, str):
            raise TypeError(f"{name}[{number}] must be a list of words, not a str; use split()")
        sentences.append(strings(words, f"{name}[{number}]"))
    return sentences


def _run(run: Run) -> str | dict[str, dict[str, float]]:
    if isinstance(run, str | os.PathLike):
        return os.fspath(run)
    if not isinstance(run, Mapping) or not all(isinstance(hits, Mapping) for hits in run.values()):
        raise TypeError("run must be a TREC file, or {query id: {document id: score}}")
    scores = {
        document_id(query): {document_id(id): float(score) for id, score in hits.items()}
        for query, hits in run.items()
    }
    for query, hits in scores.items():
        if any(map(math.isnan, hits.values())):
            raise ValueError(f"a score for query {query!r} is NaN, which has no rank")
    return scores
