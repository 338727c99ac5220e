"""zici's analyzers in SQLite's full-text search.

>>> import sqlite3, zici.sqlite
>>> db = zici.sqlite.load(sqlite3.connect(":memory:"))
>>> _ = db.execute("CREATE VIRTUAL TABLE notes USING fts5(body, tokenize = 'zici')")
>>> _ = db.execute("INSERT INTO notes VALUES ('市立圖書館')")
>>> sql = "SELECT highlight(notes, 0, '[', ']') FROM notes WHERE notes MATCH zici_phrase(?)"
>>> db.execute(sql, ["图书"]).fetchall()
[('市立[圖書]館',)]
"""

import _sqlite3
import ctypes
import os
import sqlite3
from typing import TypeVar

from . import _native

__all__ = ["load"]

Connection = TypeVar("Connection", bound=sqlite3.Connection)


def load(connection: Connection) -> Connection:
    """Gives a connection the FTS5 tokenizer `zici` and its SQL functions, and returns it.

    Each connection needs this before it uses such a table. Loading extensions is left disabled.
    """
    if not hasattr(connection, "enable_load_extension"):
        _load_through_c(connection)
        return connection
    connection.enable_load_extension(True)
    try:
        connection.load_extension(_native.__file__)
    finally:
        connection.enable_load_extension(False)
    return connection


def _load_through_c(connection: sqlite3.Connection) -> None:
    """CPython's default build hides extensions, though the SQLite beneath it can load them."""
    # Raises unless this is an open connection that this thread may use.
    sqlite3.Connection.cursor(connection).close()
    library = ctypes.CDLL(getattr(_sqlite3, "__file__", None))
    if not hasattr(library, "sqlite3_load_extension"):
        raise sqlite3.NotSupportedError(
            "this Python's SQLite cannot load extensions; use one from conda, Homebrew or Debian"
        )
    # In every CPython, the `sqlite3 *` is the first field after the object's header.
    handle = ctypes.c_void_p.from_address(id(connection) + object.__basicsize__)
    error = ctypes.c_char_p()
    library.sqlite3_enable_load_extension(handle, 1)
    path = os.fsencode(_native.__file__)
    failed = library.sqlite3_load_extension(handle, path, None, ctypes.byref(error))
    library.sqlite3_enable_load_extension(handle, 0)
    if failed:
        message = os.fsdecode(error.value or b"the extension could not be loaded")
        library.sqlite3_free(error)
        raise sqlite3.OperationalError(message)
