"""Building, updating and searching an index."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._analyzer import Analyzer, WordList, unwrap, wrap
from ._arguments import StrPath, count, document_id, several
from ._search import Hits, SearchOptions, as_text, hits, request
from ._source import ReadOptions, Source, open_source, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack

Duplicates: TypeAlias = Literal["keep", "replace", "error"]

# Less is surely a number of megabytes.
LEAST_MEMORY = 1 << 16


class Index:
    """An index on disk, the same as the command line's. `Index(path)` opens one.

    It shows the commit that it was opened at, or its own latest change. Each change is one commit:
    after an exception or Ctrl+C the index is as it was. It pickles as its path.
    """

    __slots__ = ("_inner", "_path")

    def __init__(self, path: StrPath) -> None:
        self._path = str(Path(path).absolute())
        self._inner = _native.Index(self._path)

    @classmethod
    def build(
        cls,
        path: StrPath,
        documents: Source,
        *,
        analyzer: Analyzer | StrPath | None = None,
        shards: int = 1,
        store: bool = True,
        strict: bool = False,
        duplicates: Duplicates | None = None,
        force: bool = False,
        wait: bool = False,
        threads: int | None = None,
        memory: int | None = None,
        **options: Unpack[ReadOptions],
    ) -> Index:
        """Builds an index in a new or empty folder, or in place of another index.

        `documents` is a file, a folder, a list of those, an iterable of dicts, or a DataFrame.
        A dict has an "id" and a "text", and perhaps a "title" and a "url", under any of the names
        that files may use. `fields` keeps others, as "NAME" or "NAME:KIND". `memory` is in bytes.
        The analyzer is `hybrid` or, if the documents are another index, that one's.
        """
        folder = str(Path(path).absolute())
        source, is_empty = open_source(documents, options, strict=strict)
        inherited = _native.analyzer_of(source) if analyzer is None else None
        chosen = inherited or unwrap("hybrid" if analyzer is None else analyzer)
        layout = chosen, count(shards, "shards", 1), store
        target = _native.Target(folder, *_resources(threads, memory), bool(wait), layout)
        if is_empty and _native.Index.exists(folder):
            raise _native.Error(
                f"there are no documents, so the index in {os.fspath(path)} was left as it is;"
                " a generator can be read only once"
            )
        summary, warnings = _native.add(target, source, _addition(duplicates, force))
        if replaced := json.loads(summary)["replaced"]:
            warnings.append(f"documents replaced by a later one with the same id: {replaced}")
        warn(warnings)
        return cls(folder)

    def add(
        self,
        documents: Source,
        *,
        sync: bool = False,
        strict: bool = False,
        duplicates: Duplicates | None = None,
        force: bool = False,
        dry_run: bool = False,
        wait: bool = False,
        threads: int | None = None,
        memory: int | None = None,
        **options: Unpack[ReadOptions],
    ) -> dict[str, Any]:
        """Adds documents, as `build` takes them, in place of any with the same ids.

        `sync` also drops documents that came from these paths and are no longer there. A path is
        read as it was before, unless options say otherwise.
        Returns the counts that `zici add --json` prints.
        """
        with self._update(wait, threads, memory) as target:
            source, _ = open_source(documents, options, strict=strict, index=self._path)
            addition = _addition(duplicates, force, sync=sync, dry_run=dry_run)
            summary, warnings = _native.add(target, source, addition)
        warn(warnings)
        return dict(json.loads(summary))

    def delete(self, ids: Iterable[str | int], *, wait: bool = False) -> dict[str, Any]:
        """Removes the documents that have these ids. Returns what `zici delete --json` prints."""
        known = [document_id(id) for id in several(ids, "ids")]
        with self._update(wait) as target:
            return dict(json.loads(_native.delete(target, known)))

    def merge(self, *, wait: bool = False) -> dict[str, Any]:
        """Frees the space of removed documents. Scores are then those of a fresh build."""
        with self._update(wait) as target:
            return dict(json.loads(_native.merge(target)))

    def configure(
        self, *, wait: bool = False, **options: WordList | float | None
    ) -> dict[str, str]:
        """Stores defaults for every search, as `zici configure` does; None forgets one.

        Returns all that are stored, as text.
        """
        if options:
            texts = [
                (name, None if own is None else as_text(name, own)) for name, own in options.items()
            ]
            with self._update(wait) as target:
                _native.configure(target, texts)
        return dict(self._inner.defaults())

    def search(self, query: str, **options: Unpack[SearchOptions]) -> Hits:
        """The best `k` hits (10), or with `k=0` every hit. Options are the flags of `zici search`.

        In a query, `"quoted"` text must occur and a `-word` must not; `all` requires every word.
        With `exact` the whole query must occur literally. A hit has an id, a score, its fields if
        the index has any and, unless `snippets` is false, a title, url, snippet, snippet_matches,
        matches and title_matches, and rest_matches if it has some. `total` and `facet` fill the
        list's `total` and `facets`. After `timeout` seconds it raises TimeoutError.
        """
        return hits(self._inner.search(query, request(options)))

    def search_batch(self, queries: Iterable[str], **options: Unpack[SearchOptions]) -> list[Hits]:
        """The hits of each query, found on all cores and without the GIL."""
        answers = self._inner.search_batch(several(queries, "queries"), request(options))
        return [hits(answer) for answer in answers]

    def get(self, id: str | int) -> dict[str, Any] | None:
        """A document's id, title, url and text, and any rest and fields; None for an unknown id."""
        return self._inner.document(document_id(id))

    def stats(self) -> dict[str, Any]:
        """What `zici stats --json` prints."""
        return dict(json.loads(self._inner.stats()))

    @property
    def analyzer(self) -> Analyzer:
        """The analyzer of its documents and queries."""
        return wrap(self._inner.analyzer())

    def __len__(self) -> int:
        return self._inner.documents()

    def __repr__(self) -> str:
        return f"zici.Index({self._path!r})"

    def __reduce__(self) -> tuple[type[Index], tuple[str]]:
        return type(self), (self._path,)

    @contextmanager
    def _update(
        self, wait: bool, threads: int | None = None, memory: int | None = None
    ) -> Iterator[_native.Target]:
        yield _native.Target(self._path, *_resources(threads, memory), bool(wait))
        self._inner = _native.Index(self._path)


def _addition(
    duplicates: str | None, force: bool, *, sync: bool = False, dry_run: bool = False
) -> dict[str, object]:
    flags = {"force": bool(force), "sync": bool(sync), "dry_run": bool(dry_run)}
    return {"duplicates": duplicates, **flags}


def _resources(threads: int | None, memory: int | None) -> tuple[int | None, int | None]:
    return (
        None if threads is None else count(threads, "threads", 1),
        None if memory is None else count(memory, "memory, in bytes,", LEAST_MEMORY),
    )
