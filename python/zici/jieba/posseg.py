"""Words with their parts of speech, as `jieba.posseg` gives them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from . import _tokenizer
from ._tokenizer import Text, Tokenizer, strdecode


@dataclass(repr=False)
class pair:
    """A word and its tag. It unpacks as `word, flag`."""

    word: str
    flag: str

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __hash__(self) -> int:
        return hash(self.word)

    def __lt__(self, other: "pair") -> bool:
        return self.word < other.word

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def encode(self, encoding: str) -> bytes:
        return str(self).encode(encoding)


class POSTokenizer:
    """Tags by the words of `tokenizer`, whose methods for changing them it has too."""

    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def __repr__(self) -> str:
        return f"<POSTokenizer tokenizer={self.tokenizer!r}>"

    def __getattr__(self, name: str) -> Any:
        if name in ("cut_for_search", "lcut_for_search", "tokenize"):
            raise NotImplementedError(f"{name} gives no tags; call it on a Tokenizer")
        return getattr(object.__getattribute__(self, "tokenizer"), name)

    def lcut(self, sentence: Text, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        """The words of a text with their tags."""
        return list(starmap(pair, self.tokenizer._inner.tag(strdecode(sentence), bool(HMM))))

    def cut(self, sentence: Text, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
        """`lcut` as a generator."""
        yield from self.lcut(sentence, HMM)


dt = POSTokenizer(_tokenizer.dt)
cut = dt.cut
lcut = dt.lcut
initialize = dt.tokenizer.initialize
