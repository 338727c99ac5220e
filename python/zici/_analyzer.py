"""Text to words, terms and tokens."""

import functools
import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from . import _native
from ._arguments import StrPath, count, is_path, several, strings
from ._source import warn

WordList: TypeAlias = StrPath | Iterable[StrPath]


def lcut(sentence: str, cut_all: bool = False, HMM: bool = True) -> list[str]:
    """Cuts a text as `jieba.lcut` does: nothing is folded, and the pieces add up to the text.

    It always has jieba's own dictionary; `zici.jieba` has the rest of jieba.
    """
    if cut_all or not HMM:
        return _native.Jieba(False).cut(sentence, bool(cut_all), bool(HMM), False)
    return _native.lcut(sentence)


def lcut_batch(texts: Iterable[str]) -> list[list[str]]:
    """`lcut` of each text, on all cores and without the GIL."""
    return _native.lcut_batch(several(texts, "texts"))


class Token(NamedTuple):
    """A term, and the slice `start:end` of the original text that it came from."""

    text: str
    start: int
    end: int
    position: int


class Analyzer:
    """Turns text into terms. It is immutable, and pickles together with its word lists.

    `name` is hybrid, cjk, words, jieba, jieba-search, whitespace, unigram, maxmatch, a model
    made by `zici train`, or a TOML file.
    `user_dict` and `stop_words` are each a file, or a list whose strings are the file's lines and
    whose `Path`s are files. `user_dict` may also be a dict of words and their frequencies.
    The stop lists "zh" and "en" are built in.
    """

    __slots__ = ("_inner",)

    def __init__(
        self,
        name: StrPath = "hybrid",
        *,
        user_dict: WordList | None = None,
        stop_words: WordList | None = None,
    ) -> None:
        if not is_path(name):
            raise TypeError(f"an analyzer is a name or a TOML file, not {type(name).__name__}")
        if isinstance(user_dict, Mapping):
            frequencies = (count(value, "a word's frequency") for value in user_dict.values())
            user_dict = map("{}\t{}".format, strings(user_dict, "user_dict"), frequencies)
        lists = word_list(user_dict, "user_dict"), word_list(stop_words, "stop_words")
        self._inner = _native.Analyzer(os.fspath(name), *lists)
        warn(self._inner.warnings())

    @property
    def name(self) -> str:
        """What reports and indexes call it."""
        return self._inner.name()

    def __call__(self, text: str) -> list[str]:
        """The terms of a text."""
        return self._inner.terms(text)

    def batch(self, texts: Iterable[str]) -> list[list[str]]:
        """The terms of each text, found on all cores and without the GIL."""
        return self._inner.batch(several(texts, "texts"))

    def tokens(self, text: str) -> list[Token]:
        """The terms of a text, with their offsets and positions."""
        return list(map(Token._make, self._inner.tokens(text)))

    def __repr__(self) -> str:
        return f"<zici.Analyzer {self.name!r}>"

    def __getstate__(self) -> str:
        return self._inner.definition()

    def __setstate__(self, definition: str) -> None:
        self._inner = _from_definition(definition)


# A worker process is sent the same analyzer with every task.
_from_definition = functools.lru_cache(maxsize=4)(_native.Analyzer.from_definition)


def wrap(inner: _native.Analyzer) -> Analyzer:
    analyzer = Analyzer.__new__(Analyzer)
    analyzer._inner = inner
    return analyzer


def unwrap(analyzer: Analyzer | StrPath) -> _native.Analyzer:
    return (analyzer if isinstance(analyzer, Analyzer) else Analyzer(analyzer))._inner


def word_list(given: WordList | None, name: str) -> tuple[list[str], str]:
    """The files, and the lines that were given directly."""
    if given is None:
        return [], ""
    if isinstance(given, str | os.PathLike):
        return [os.fspath(given)], ""
    items = list(several(given, name))
    files = [os.fspath(item) for item in items if isinstance(item, os.PathLike)]
    lines = strings((item for item in items if not isinstance(item, os.PathLike)), name)
    for line in lines:
        if "." in line and os.path.isfile(line):
            raise ValueError(
                f"{name} takes the strings of a list as words, and {line!r} is a file;"
                f" write Path({line!r})"
            )
    return files, "\n".join(lines)
