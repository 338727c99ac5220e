"""Analyze, index and search Chinese text.

>>> import zici
>>> zici.lcut("他来到了网易杭研大厦。")
['他', '来到', '了', '网易', '杭研', '大厦', '。']
>>> zici.Analyzer("hybrid")("ＧＰＵ顯卡")
['gpu', '显', '显卡', '卡']

Every offset counts characters, as slices of a `str` do.
"""

from . import _native
from ._analyzer import Analyzer, Token, lcut, lcut_batch
from ._evaluation import Report, compare, eval_retrieval, eval_segmentation, pool, tune
from ._extract import extract, extract_html
from ._index import Index
from ._native import Error
from ._search import Hits
from ._source import InputWarning
from ._statistics import Rows, collocates, concordance, frequencies, keywords, new_words

__version__: str = _native.VERSION

__all__ = [
    "Analyzer",
    "Error",
    "Hits",
    "Index",
    "InputWarning",
    "Report",
    "Rows",
    "Token",
    "collocates",
    "compare",
    "concordance",
    "eval_retrieval",
    "eval_segmentation",
    "extract",
    "extract_html",
    "frequencies",
    "keywords",
    "lcut",
    "lcut_batch",
    "new_words",
    "pool",
    "tune",
]

# Pickles and tracebacks then name `zici.Index`, whichever private module holds it in a release.
for _public in (Analyzer, Hits, Index, InputWarning, Report, Rows, Token, lcut, lcut_batch):
    _public.__module__ = __name__
