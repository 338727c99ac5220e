"""jieba's API on zici's code: `from zici import jieba` takes the place of `import jieba`.

>>> from zici import jieba
>>> jieba.lcut("我来到北京清华大学", cut_all=True)
['我', '来到', '北京', '清华', '清华大学', '华大', '大学']
"""

import logging

from . import analyse, posseg
from ._tokenizer import Tokenizer, dt, strdecode

__version__ = "0.42.1"
"""The release of jieba whose results these are."""

__all__ = [
    "Tokenizer",
    "add_word",
    "analyse",
    "cut",
    "cut_for_search",
    "default_logger",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_parallel",
    "get_FREQ",
    "initialize",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "posseg",
    "setLogLevel",
    "set_dictionary",
    "strdecode",
    "suggest_freq",
    "tokenize",
]

add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_FREQ = dt.FREQ.get
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize

default_logger = logging.getLogger(__name__)
setLogLevel = default_logger.setLevel


def enable_parallel(processnum: int | None = None) -> None:
    """Starts no processes: one thread here outruns them, and gives the same words."""


def disable_parallel() -> None:
    """Has no processes to stop."""
