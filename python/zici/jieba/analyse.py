"""The keywords of a text by TF-IDF or TextRank, as `jieba.analyse` gives them."""

import math
import os
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import repeat
from operator import itemgetter
from pathlib import Path
from typing import Any, ClassVar

from .. import _native
from .._arguments import StrPath
from . import _tokenizer, posseg
from ._tokenizer import Text, strdecode
from .posseg import pair

DEFAULT_IDF = str(Path(__file__).with_name("idf.txt.gz"))

_ENGLISH = """all an and are as at be by can for from has have if in is it not of on one or that the
then this to we which with you"""


class KeywordExtractor:
    """What both methods share: stop words, which are compared with a word in lower case."""

    STOP_WORDS: ClassVar[set[str]] = set(_ENGLISH.split())

    def __init__(self) -> None:
        self.stop_words = self.STOP_WORDS.copy()

    def set_stop_words(self, stop_words_path: StrPath) -> None:
        """Adds those of a file, one on each line."""
        lines = _native.read_list(os.fspath(stop_words_path)).splitlines()
        self.stop_words.update(line.strip() for line in lines)

    def _may_be_keyword(self, word: str) -> bool:
        return len(word.strip()) > 1 and word.lower() not in self.stop_words


class TFIDF(KeywordExtractor):
    """Weighs a word by its share of the text and its rarity."""

    def __init__(self, idf_path: StrPath | None = None) -> None:
        super().__init__()
        self.tokenizer = _tokenizer.dt
        self.postokenizer = posseg.dt
        if idf_path:
            self.set_idf_path(idf_path)

    @cached_property
    def idf_freq(self) -> dict[str, float]:
        """The inverse document frequency of each word. jieba's own are read when first needed."""
        return _read_idf(DEFAULT_IDF)

    @cached_property
    def median_idf(self) -> float:
        """What a word has that `idf_freq` lacks."""
        return _median(self.idf_freq)

    def set_idf_path(self, idf_path: StrPath) -> None:
        """Takes them from a file with a word and a number on each line."""
        self.idf_freq = _read_idf(os.fspath(idf_path))
        self.median_idf = _median(self.idf_freq)

    def extract_tags(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        """The `topK` best words. With `allowPOS`, only those so tagged; `withFlag` gives pairs."""
        counts: dict[Any, int]
        words: Iterable[str]
        if tags := frozenset(allowPOS or ()):
            tagged = self.postokenizer.cut(sentence)
            kept = (w for w in tagged if w.flag in tags and self._may_be_keyword(w.word))
            counts = Counter(w if withFlag else w.word for w in kept)
            words = (w.word if isinstance(w, pair) else w for w in counts)
        else:
            words = counts = self.tokenizer._inner.count(strdecode(sentence))
            for stopped in [word for word in words if word.lower() in self.stop_words]:
                del counts[stopped]
        total, idfs = sum(counts.values()), map(self.idf_freq.get, words, repeat(self.median_idf))
        weights = [(w, n * (idf / total)) for (w, n), idf in zip(counts.items(), idfs, strict=True)]
        return _best(weights, topK, withWeight)


class TextRank(KeywordExtractor):
    """Weighs a word by the weights of those that it stands near."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = self.postokenizer = posseg.dt
        self.pos_filt = frozenset(("ns", "n", "vn", "v"))
        self.span = 5

    def pairfilter(self, wp: pair) -> bool:
        """Whether a word may be a keyword."""
        return wp.flag in self.pos_filt and self._may_be_keyword(wp.word)

    def textrank(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = ("ns", "n", "vn", "v"),
        withFlag: bool = False,
    ) -> list[Any]:
        """The `topK` best words among those tagged as `allowPOS`; `withFlag` gives pairs."""
        self.pos_filt = frozenset(allowPOS)
        # NUL sorts first and is in no candidate, so these keys sort as their words do.
        keys = [
            (f"{w.word}\0{w.flag}" if withFlag else w.word) if self.pairfilter(w) else None
            for w in self.tokenizer.cut(sentence)
        ]
        weights: list[tuple[Any, float]] = _native.text_rank(keys, self.span)
        if withFlag:
            weights = [(pair(*key.split("\0", 1)), weight) for key, weight in weights]
        return _best(weights, topK, withWeight)

    extract_tags = textrank


def _best(weights: list[tuple[Any, float]], top: int | None, with_weight: bool) -> list[Any]:
    best = sorted(weights, key=itemgetter(1), reverse=True)[: top or None]
    return best if with_weight else [word for word, _ in best]


def _read_idf(path: str) -> dict[str, float]:
    idf = {}
    for number, line in enumerate(_native.read_list(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            word, value = line.strip().rsplit(None, 1)
            idf[word] = float(value)
            if not math.isfinite(idf[word]):
                raise ValueError(value)
        except ValueError:
            raise ValueError(
                f"{path}: line {number}: write a word and a number, like `云计算 11.7`"
            ) from None
    if not idf:
        raise ValueError(f"{path} has no words; write a word and a number on each line")
    return idf


def _median(idf: dict[str, float]) -> float:
    return sorted(idf.values())[len(idf) // 2]


default_tfidf = TFIDF()
default_textrank = TextRank()
extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
textrank = default_textrank.textrank


def set_stop_words(stop_words_path: StrPath) -> None:
    """Adds a file's stop words to those of `extract_tags` and `textrank`."""
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.set_stop_words(stop_words_path)
