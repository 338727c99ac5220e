"""jieba's `Tokenizer`."""

import os
from collections.abc import Iterable, Iterator
from typing import IO

from .. import _native
from .._arguments import StrPath, count, is_path
from .._source import warn

Text = str | bytes


def strdecode(sentence: Text) -> str:
    """Bytes are UTF-8 or else GBK, as jieba has it."""
    if not isinstance(sentence, bytes | bytearray):
        return sentence
    try:
        return sentence.decode()
    except UnicodeDecodeError:
        return sentence.decode("gbk", "ignore")


class Frequencies:
    """Looks up a tokenizer's words. They change through `add_word`."""

    def __init__(self, tokenizer: "Tokenizer") -> None:
        self._tokenizer = tokenizer

    def get(self, word: str, default: int | None = None) -> int | None:
        found = self._tokenizer._inner.frequency(word)
        return default if found is None else found

    def __contains__(self, word: str) -> bool:
        return self.get(word) is not None

    def __getitem__(self, word: str) -> int:
        found = self.get(word)
        if found is None:
            raise KeyError(word)
        return found


class Tokenizer:
    """A dictionary, by default jieba's own, and the ways to cut by it."""

    def __init__(self, dictionary: StrPath | None = None) -> None:
        self.FREQ = Frequencies(self)
        self.dictionary: str | None = None
        self._inner = _native.Jieba(False)
        self.initialize(dictionary)

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    @property
    def total(self) -> int:
        """The sum of all frequencies."""
        return self._inner.total()

    def initialize(self, dictionary: StrPath | None = None) -> None:
        """Loads `dictionary` unless it is loaded. jieba's own needs no loading."""
        if dictionary and os.path.abspath(dictionary) != self.dictionary:
            self.set_dictionary(dictionary)

    def check_initialized(self) -> None:
        """A tokenizer is always ready."""

    def set_dictionary(self, dictionary_path: StrPath) -> None:
        """Replaces all words with those of a file."""
        inner = _native.Jieba(True)
        warn(inner.load_file(os.fspath(dictionary_path)))
        self._inner, self.dictionary = inner, os.path.abspath(dictionary_path)

    def load_userdict(self, f: StrPath | IO[str] | IO[bytes] | Iterable[Text]) -> None:
        """Adds the words of a file, of an open file, or of any iterable of lines."""
        if is_path(f):
            warn(self._inner.load_file(os.fspath(f)))
        else:
            lines: Iterable[Text] = f  # type: ignore[assignment]
            warn(self._inner.load_lines("\n".join(strdecode(x).rstrip() for x in lines)))

    def add_word(self, word: Text, freq: int | str | None = None, tag: str | None = None) -> None:
        """Without `freq`, the word gets just enough to stay whole."""
        frequency = None if freq is None else count(int(freq), "freq")
        self._inner.add_word(strdecode(word), frequency, tag)

    def del_word(self, word: Text) -> None:
        """Removes a word, so that not even the hidden Markov model makes it."""
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[Text], tune: bool = False) -> int:
        """The frequency that keeps a `str` whole, or that keeps several apart. `tune` sets it."""
        if isinstance(segment, str):
            word, frequency = segment, self._inner.frequency_to_join(segment)
        else:
            parts = [strdecode(part) for part in segment]
            word, frequency = "".join(parts), self._inner.frequency_to_split(parts)
        if tune:
            self.add_word(word, frequency)
        return frequency

    def lcut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> list[str]:
        """The words of a text. `use_paddle` does nothing, as in jieba without PaddlePaddle."""
        return self._inner.cut(strdecode(sentence), bool(cut_all), bool(HMM), False)

    def cut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[str]:
        """`lcut` as a generator."""
        yield from self.lcut(sentence, cut_all, HMM)

    def lcut_for_search(self, sentence: Text, HMM: bool = True) -> list[str]:
        """The words of a text, each after the shorter words inside it."""
        return self._inner.cut(strdecode(sentence), False, bool(HMM), True)

    def cut_for_search(self, sentence: Text, HMM: bool = True) -> Iterator[str]:
        """`lcut_for_search` as a generator."""
        yield from self.lcut_for_search(sentence, HMM)

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        """Each word with its start and end. Any other `mode` than the default is search mode."""
        if isinstance(unicode_sentence, bytes):
            raise ValueError("tokenize takes a str; decode the bytes first")  # noqa: TRY004
        yield from self._inner.tokenize(unicode_sentence, bool(HMM), mode != "default")


dt = Tokenizer()
