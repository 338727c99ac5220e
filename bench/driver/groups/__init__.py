"""The groups of rows. Each can run alone, and builds the indexes that it lacks."""

from collections.abc import Callable

from ..bench import Bench
from ..rows import Row
from . import (
    build,
    dictionary,
    earlier,
    exact,
    fields,
    memory,
    query,
    scans,
    size,
    startup,
    tokenize,
    worst,
)

# In running order. `exact` holds the corpus in memory, which would inflate `memory`'s figures.
GROUPS: dict[str, Callable[[Bench], list[Row]]] = {
    "build": build.rows,
    "tokenize": tokenize.rows,
    "query": query.rows,
    "field-build": fields.build_rows,
    "fields": fields.query_rows,
    "size": size.rows,
    "startup": startup.rows,
    "dictionary": dictionary.rows,
    "scans": scans.rows,
    "worst": worst.rows,
    "earlier": earlier.rows,
    "memory": memory.rows,
    "exact": exact.rows,
}
DEFAULT = [
    "build",
    "tokenize",
    "query",
    "field-build",
    "fields",
    "size",
    "startup",
    "dictionary",
    "scans",
    "worst",
]
DEFAULT_SCALED = ["build", "query", "startup", "memory"]
