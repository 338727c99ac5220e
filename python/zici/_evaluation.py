"""Comparing analyzers, and scoring them against labels."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _labels, _native
from ._analyzer import Analyzer, unwrap
from ._arguments import StrPath, count, is_path
from ._labels import Analyzers, Baseline, Qrels, Queries, Run, Sentences
from ._source import ReadOptions, Source, open_source, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
    analyzers: Analyzers | None = None,
    *,
    queries: Queries | None = None,
    qrels: Qrels | None = None,
    gold: Sentences | None = None,
    words: StrPath | Iterable[str] | None = None,
    beir: StrPath | Iterable[StrPath] | None = None,
    split: str | None = None,
    allow_missing: bool = False,
    text: str | None = None,
    sample: int | None = _native.SAMPLE_BYTES,
    seed: int = 0,
    lang: str = "en",
    strict: bool = False,
    **options: Unpack[ReadOptions],
) -> Report:
    """Finds which analyzer suits some documents. It needs no labels.

    `documents` are as `Index.build` takes them, but need no ids. The default `analyzers` are
    hybrid, cjk, jieba and whitespace; a dict gives each a name. `queries` are a log: a file, a
    list, or a dict of counts by text or of texts by id. `qrels` (judgments of the documents) and
    `beir` (one judged set or several) add ranking scores, and `gold` segmentation scores. The
    tokens of `text` are shown. The comparison is made on about `sample` bytes, or with None on all.
    """
    if split is not None and beir is None:
        raise TypeError("split chooses among the judgments of beir; give that too")
    if words is not None and gold is None:
        raise TypeError("words is the vocabulary for gold; give that too")
    if not isinstance(text, str | None):
        raise TypeError(f"text must be one str, not {type(text).__name__}")
    contenders = _labels.contenders(analyzers)
    names = [name for name, _ in contenders]
    comparison = {
        "gold": None if gold is None else _labels.sentences(gold, "gold"),
        "words": _labels.file_or_lines(words, "words"),
        "beir": _labels.paths(beir),
        "text": text,
        "sample": None if sample is None else count(sample, "sample, in bytes,", 1),
        "seed": count(seed, "seed"),
        "lang": lang,
        "command": f"zici.compare(…, {names}, sample={sample}, seed={seed})",
    }
    labels = _labels.labels(queries, qrels, split, allow_missing)
    source, _ = open_source(documents, options, strict=strict, needs_ids=False)
    figures, tables, page, warnings = _native.compare(source, contenders, labels, comparison)
    warn(warnings)
    report = Report(json.loads(figures))
    report._text, report._html = tables, page
    return report


def pool(
    documents: Source,
    analyzers: Analyzers | None = None,
    *,
    queries: Queries | None = None,
    qrels: Qrels | None = None,
    k: int = 10,
    max_queries: int | None = None,
    output: StrPath | None = None,
    html: StrPath | None = None,
    lang: str = "en",
    seed: int = 0,
    strict: bool = False,
    **options: Unpack[ReadOptions],
) -> list[dict[str, Any]]:
    """Gathers every analyzer's top `k` for people to grade, less what `qrels` has grades for.

    Returns the rows, each with a `grade` of None; once graded, they serve as `qrels`. `output` is a
    sheet to write them to, whose earlier grades are kept, and `html` a page to judge on.
    """
    pooling = {
        "k": count(k, "k", 1),
        "max_queries": None if max_queries is None else count(max_queries, "max_queries", 1),
        "seed": count(seed, "seed"),
        "output": output,
        "html": html,
        "lang": lang,
    }
    contenders, labels = _labels.contenders(analyzers), _labels.labels(queries, qrels)
    source, _ = open_source(documents, options, strict=strict, needs_ids=False)
    rows, warnings = _native.pool(source, contenders, labels, pooling)
    warn(warnings)
    return [row | {"grade": None} for row in json.loads(rows)]


def eval_segmentation(
    gold: Sentences,
    analyzer: Analyzer | StrPath | None = None,
    *,
    predicted: Sentences | None = None,
    words: StrPath | Iterable[str] | None = None,
    errors: StrPath | None = None,
    baseline: Baseline | None = None,
    max_drop: float = _native.MAX_DROP,
) -> dict[str, Any]:
    """Scores the words of an analyzer (jieba by default), or another tool's `predicted` ones.

    `gold` and `predicted` are each a file, or a list of sentences that are lists of words.
    `words` is the known vocabulary, for recall in and out of it. Every error is written to the file
    `errors`. With a `baseline` of earlier scores, the result has a `gate`.
    """
    if analyzer is not None and predicted is not None:
        raise TypeError("give an analyzer or predicted, not both")
    output = None if predicted is None else _labels.sentences(predicted, "predicted")
    scores = _native.eval_segmentation(
        _labels.sentences(gold, "gold"),
        unwrap(analyzer or "jieba") if output is None else output,
        _labels.file_or_lines(words, "words"),
        None if errors is None else os.fspath(errors),
        _labels.gate(baseline, max_drop),
    )
    return dict(json.loads(scores))


def eval_retrieval(
    beir: Source = (),
    analyzer: Analyzer | StrPath | Analyzers | None = None,
    *,
    index: StrPath | Sequence[StrPath] | None = None,
    run: Run | Sequence[Run] | None = None,
    queries: Queries | None = None,
    qrels: Qrels | None = None,
    split: str | None = None,
    allow_missing: bool = False,
    k: int | Iterable[int] = (),
    measure: str = "ndcg@10",
    convention: str = "zici",
    per_query: bool = False,
    constants: Mapping[str, float] | None = None,
    save_run: StrPath | None = None,
    baseline: Baseline | None = None,
    max_drop: float = _native.MAX_DROP,
    strict: bool = False,
    **options: Unpack[ReadOptions],
) -> Any:
    """Scores the ranking of analyzers (hybrid by default), built indexes or other systems' runs.

    `beir` is a BEIR folder or, with `qrels`, any documents. A `run` is a TREC file, or
    `{query id: {document id: score}}`. For one system the result is a dict; for a list of them, or
    for several kinds, it is a list of dicts, each tested against the first. With a `baseline` of
    earlier scores, each has a `gate`.
    """
    alone = [
        isinstance(analyzer, Analyzer | str | os.PathLike),
        is_path(index),
        is_path(run) or isinstance(run, Mapping),
    ]
    kinds: list[Any] = [analyzer, index, run]
    analyzers, indexes, runs = (
        [given] if is_one else [] if given is None else given
        for given, is_one in zip(kinds, alone, strict=True)
    )
    named = sum(given is not None for given in kinds)
    contenders = _labels.contenders(analyzers if named else ["hybrid"])
    if save_run is not None and len(contenders) + len(indexes) != 1:
        raise ValueError("save_run holds the hits of one analyzer or index; name one")
    trial = {
        "indexes": _labels.paths(indexes),
        "runs": [_labels.run(one) for one in runs],
        "constants": list((constants or {}).items()),
        "k": [count(cutoff, "k", 1) for cutoff in (k if isinstance(k, Iterable) else [k])],
        "measure": measure,
        "convention": convention,
        "per_query": per_query,
        "save_run": save_run,
        "gate": _labels.gate(baseline, max_drop),
    }
    labels = _labels.labels(queries, qrels, split, allow_missing)
    source, _ = open_source(beir, options, strict=strict, needs_ids=False)
    encoded, warnings = _native.eval_retrieval(source, contenders, labels, trial)
    warn(warnings)
    scores = json.loads(encoded)
    return scores[0] if named == sum(alone) and named <= 1 else scores


def tune(
    beir: Source,
    analyzer: Analyzer | StrPath = "hybrid",
    *,
    queries: Queries | None = None,
    qrels: Qrels | None = None,
    split: str | None = None,
    allow_missing: bool = False,
    seed: int = 0,
    strict: bool = False,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """Searches for better ranking constants, and tests the gain on queries that it did not see.

    `beir` is a BEIR folder or, with `qrels`, any documents. The result's `constants` are worth
    using if it is `significant`.
    """
    [contender] = _labels.contenders([analyzer])
    labels = _labels.labels(queries, qrels, split, allow_missing)
    source, _ = open_source(beir, options, strict=strict, needs_ids=False)
    tuning, warnings = _native.tune(source, contender, labels, count(seed, "seed"))
    warn(warnings)
    return dict(json.loads(tuning))
