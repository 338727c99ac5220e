from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias, final

__all__ = [
    "DEFAULT_ANALYZERS",
    "SAMPLE_BYTES",
    "VERSION",
    "Analyzer",
    "Error",
    "Index",
    "Reader",
    "Source",
    "Target",
    "add",
    "compare",
    "delete",
    "eval_retrieval",
    "eval_segmentation",
    "extract_html",
    "lcut",
    "lcut_batch",
    "merge",
]

_Json: TypeAlias = str
_Warnings: TypeAlias = list[str]
_Sentences: TypeAlias = str | list[list[str]]
_SearchOptions: TypeAlias = tuple[bool, bool, int, bool]

VERSION: str
DEFAULT_ANALYZERS: list[str]
SAMPLE_BYTES: int

class Error(Exception): ...

@final
class Analyzer:
    def __new__(
        cls, spec: str, dictionary: tuple[list[str], str], stop_list: tuple[list[str], str]
    ) -> Analyzer: ...
    @staticmethod
    def from_definition(definition: _Json) -> Analyzer: ...
    def definition(self) -> _Json: ...
    def name(self) -> str: ...
    def terms(self, text: str) -> list[str]: ...
    def batch(self, texts: Iterable[str]) -> list[list[str]]: ...
    def tokens(self, text: str) -> list[tuple[str, int, int, int]]: ...

@final
class Source:
    @staticmethod
    def files(paths: list[str], format: str | None, options: _Json, strict: bool) -> Source: ...
    @staticmethod
    def records(records: Iterator[tuple[str, object, object, object]]) -> Source: ...

@final
class Reader:
    def __new__(cls, source: Source) -> Reader: ...
    def next_batch(self) -> tuple[list[tuple[str, str, str, str, str]], _Warnings] | None: ...

@final
class Target:
    def __new__(
        cls,
        dir: str,
        threads: int | None,
        memory: int | None,
        build: tuple[Analyzer, int, bool] | None = None,
    ) -> Target: ...

@final
class Index:
    def __new__(cls, dir: str) -> Index: ...
    @staticmethod
    def exists(dir: str) -> bool: ...
    def analyzer(self) -> Analyzer: ...
    def stats(self) -> _Json: ...
    def document(self, id: str) -> tuple[str, str, str] | None: ...
    def search(self, query: str, options: _SearchOptions) -> list[dict[str, Any]]: ...
    def search_batch(
        self, queries: Iterable[str], options: _SearchOptions
    ) -> list[list[dict[str, Any]]]: ...

def lcut(text: str) -> list[str]: ...
def lcut_batch(texts: Iterable[str]) -> list[list[str]]: ...
def extract_html(
    html: str | bytes, charset: str | None, all_text: bool
) -> tuple[str, str, str]: ...
def add(target: Target, source: Source, sync: bool) -> tuple[_Json, _Warnings]: ...
def delete(target: Target, ids: Sequence[str]) -> _Json: ...
def merge(target: Target) -> _Json: ...
def compare(
    source: Source, analyzers: Sequence[tuple[str, Analyzer]], comparison: Mapping[str, object]
) -> tuple[_Json, str, str, _Warnings]: ...
def eval_segmentation(
    gold: _Sentences, subject: Analyzer | _Sentences, words: str | list[str] | None
) -> _Json: ...
def eval_retrieval(
    folder: str, subject: Analyzer | str | dict[str, dict[str, float]], split: str | None
) -> tuple[_Json, _Warnings]: ...
