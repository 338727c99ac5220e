"""The extension in Python's own SQLite, which may be much older than that of the Rust tests."""

import doctest
import json
import sqlite3

import pytest

import zici
import zici.sqlite


def table(arguments, *texts):
    db = zici.sqlite.load(sqlite3.connect(":memory:"))
    db.execute(f"CREATE VIRTUAL TABLE t USING fts5(body, tokenize = 'zici {arguments}')")
    db.executemany("INSERT INTO t VALUES (?)", [[text] for text in texts])
    return db


def test_the_example_gives_what_it_shows():
    results = doctest.testmod(zici.sqlite)
    assert results.attempted > 0 and results.failed == 0


@pytest.mark.parametrize("name", ["hybrid", "jieba", "words"])
def test_the_index_holds_what_the_command_prints(name, command):
    text = "🎉市立圖書館，KX4800B 和 nginx.conf：𠮷野家"
    db = table(name, text)
    db.execute("CREATE VIRTUAL TABLE terms USING fts5vocab(t, instance)")
    printed = json.loads(command("analyze", "-a", name, "--json", text))["tokens"]
    stored = set(db.execute("SELECT term, offset FROM terms"))
    assert stored == {(token["text"], token["position"]) for token in printed}


@pytest.mark.parametrize("name", ["hybrid", "cjk", "jieba_search"])
def test_marks_that_overlap_never_repeat_the_text(name):
    text = "去北京大学的㍿看看"
    sql = """SELECT highlight(t, 0, '', ''), snippet(t, 0, '', '', '', 64)
             FROM t WHERE t MATCH zici_query(?)"""
    assert table(name, text).execute(sql, ["北京大学 株 社"]).fetchall() == [(text, text)]


def test_sql_cannot_load_other_extensions_afterwards():
    with pytest.raises(sqlite3.OperationalError, match="not authorized"):
        table("").execute("SELECT load_extension('missing')")


def test_a_closed_connection_is_refused():
    db = sqlite3.connect(":memory:")
    db.close()
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        zici.sqlite.load(db)
