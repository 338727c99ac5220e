import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

import zici

DOCUMENTS = [
    {"id": "a", "text": "他到了北京，京城正下雪。"},
    {"id": "b", "title": "🏮北京城門", "url": "/b", "text": "😀𠮷" * 90 + "老北京城有九座門。"},
]


def ids(hits: list[dict[str, Any]]) -> list[str]:
    return [hit["id"] for hit in hits]


@pytest.fixture
def index() -> zici.Index:
    return zici.Index.build("index", DOCUMENTS)


@pytest.mark.parametrize("analyzer", ["hybrid", "jieba"])
def test_hits_are_those_of_an_index_that_the_command_built(
    analyzer: str, samples: Path, command: Callable[..., str]
) -> None:
    command("index", samples, "-o", "theirs", "-a", analyzer)
    expected = json.loads(command("search", "theirs", "人工智能", "--json"))["hits"]
    from_paths = zici.Index.build("paths", samples, analyzer=analyzer)
    from_dicts = zici.Index.build("dicts", zici.extract(samples), analyzer=analyzer, shards=3)
    for index in (zici.Index("theirs"), from_paths, from_dicts):
        hits = index.search("人工智能")
        assert ids(hits) == ids(expected)
        assert hits[0].keys() == expected[0].keys()
        assert [hit["score"] for hit in hits] == pytest.approx([hit["score"] for hit in expected])
        assert index.analyzer.name == analyzer


def test_matches_slice_the_title_text_and_snippet(index: zici.Index) -> None:
    [hit] = index.search("北京城", exact=True)
    for text, key in [
        (DOCUMENTS[1]["text"], "matches"),
        (hit["title"], "title_matches"),
        (hit["snippet"], "snippet_matches"),
    ]:
        assert [text[start:end] for start, end in hit[key]] == ["北京城"]


def test_search_options_reach_the_engine(index: zici.Index) -> None:
    assert len(index.search("北京", k=1)) == 1
    assert len(index.search("北京 下雪", k=0)) == 2
    assert ids(index.search("北京 下雪", all=True)) == ["a"]
    assert ids(index.search("北京 -下雪")) == ["b"]
    assert list(pd.DataFrame(index.search("北京", snippets=False))) == ["id", "score"]
    queries = ["下雪", "", "九座門"] * 200
    assert index.search_batch(queries, k=1) == [index.search(query, k=1) for query in queries]


def test_changes_are_seen_at_once_but_not_by_an_older_snapshot(index: zici.Index) -> None:
    older = zici.Index("index")
    changes: list[dict[str, Any]] = [{"id": "a", "text": "上海"}, {"id": 3, "text": "广州"}]
    summary = index.add(changes)
    assert (summary["added"], summary["replaced"], len(index)) == (1, 1, 3)
    assert index.get(3) == {"id": "3", "title": "", "url": "", "text": "广州"}
    assert index.delete(["b", "absent"])["deleted"] == 1
    assert index.merge()["documents"] == 2
    assert (index.get("b"), index.stats()["deleted"], index.search("北京")) == (None, 0, [])
    assert len(older.search("北京")) == 2


def test_sync_follows_a_folder_from_any_directory(monkeypatch: pytest.MonkeyPatch) -> None:
    notes = Path("notes").absolute()
    notes.mkdir()
    for name in "ab":
        (notes / f"{name}.txt").write_text("北京", encoding="utf-8")
    index = zici.Index.build("index", notes)
    (notes / "a.txt").unlink()
    monkeypatch.chdir(notes)
    assert index.add(notes, sync=True)["deleted"] == 1
    with pytest.raises(ValueError, match="for dicts, use delete"):
        index.add(DOCUMENTS, sync=True)


@pytest.mark.parametrize("dtype", [None, "string", "object"])
def test_a_data_frame_may_have_numeric_ids_and_empty_titles(dtype: str | None) -> None:
    Path("a.csv").write_text("id,title,评论\n1,,很好\n2,标题,一般\n", encoding="utf-8")
    frame = pd.read_csv("a.csv", dtype=dtype and {"title": dtype})
    for documents in (frame, frame.to_dict("records")):
        index = zici.Index.build("index", documents, text_field="评论")
        assert index.get("1") == {"id": "1", "title": "", "url": "", "text": "很好"}
    assert index.delete(frame["id"].to_numpy())["deleted"] == 2


def test_an_iterable_is_read_on_the_callers_thread() -> None:
    # sqlite3 refuses to be used from any other.
    with closing(sqlite3.connect(":memory:")) as database:
        rows = database.execute("SELECT 1, '北京' UNION SELECT 2, '上海'")
        index = zici.Index.build("index", ({"id": id, "text": text} for id, text in rows))
    assert ids(index.search("上海")) == ["2"]


def test_documents_with_one_id_are_all_kept_unless_told_otherwise() -> None:
    documents = [{"id": number % 5000, "text": f"第{number}篇"} for number in range(10_000)]
    with pytest.warns(zici.InputWarning, match="4999 more"):
        index = zici.Index.build("index", documents + documents[:9])
    assert len(index) == 10_000 and index.get("7@documents:5007")["text"] == "第5007篇"
    assert index.add([{"id": 1, "text": "新"}, {"id": 2, "text": "新"}])["replaced"] == 2
    assert index.delete([7])["twins"] == ["7@documents:5007"]
    with pytest.raises(zici.Error, match="documents:5000"):
        zici.Index.build("index", documents, duplicates="error")
    with pytest.warns(zici.InputWarning, match="same id: 5000"):
        index = zici.Index.build("index", documents, duplicates="replace")
    assert index.get(0)["text"] == "第5000篇"


def test_a_sync_reads_as_before_and_stops_at_an_emptied_folder() -> None:
    Path("notes").mkdir()
    for name in ["notes/a.txt", "notes/secret.txt", "outside.txt"]:
        Path(name).write_text("一的\n二的", encoding="utf-8")
    Path("notes/link.txt").symlink_to("../outside.txt")
    with pytest.warns(zici.InputWarning, match="link.txt"):
        index = zici.Index.build("index", "notes", analyzer="jieba", lines=True, glob="!secret*")
    Path("notes/link.txt").unlink()
    assert index.add(Path("notes").absolute(), sync=True)["unchanged"] == len(index) == 2
    assert index.add("notes", sync=True, lines=False, dry_run=True)["documents"] == 1
    assert zici.Index.build("copy", "index").analyzer.name == "jieba"
    Path("notes/a.txt").unlink()
    with pytest.raises(zici.Error, match="is empty"):
        index.add("notes", sync=True)
    assert index.add("notes", sync=True, force=True)["deleted"] == 2


def test_an_exception_from_the_iterable_commits_nothing(index: zici.Index) -> None:
    def documents() -> Iterator[dict[str, Any]]:
        yield from ({"id": number, "text": "北京" * 100} for number in range(2000))
        raise LookupError("mine")

    before = sorted(Path("index").iterdir())
    with pytest.raises(LookupError, match="mine"):
        index.add(documents())
    with pytest.raises(LookupError, match="mine"):
        zici.Index.build("new", documents())
    assert (sorted(Path("index").iterdir()), Path("new").exists()) == (before, False)
    assert len(zici.Index("index")) == 2


def test_an_empty_iterable_starts_an_index_but_never_replaces_one() -> None:
    assert zici.Index.build("index", []).add(DOCUMENTS)["added"] == 2
    with pytest.raises(zici.Error, match="left as it is"):
        zici.Index.build("index", iter([]))
    assert len(zici.Index("index")) == 2


@pytest.mark.parametrize(
    ("documents", "error", "message"),
    [
        (["今天下雨"], FileNotFoundError, "a str is a path here"),
        (DOCUMENTS[0], TypeError, "put one in"),
        ([DOCUMENTS[0], "notes"], TypeError, r"documents\[1\] must be a dict"),
        ([{"text": "雨"}], ValueError, "no 'id' .*id_field="),
        ([{"id": "c", "评论": "雨"}], ValueError, "found 'id', '评论'.*text_field="),
        ([{"id": 1.0, "text": "雨"}], TypeError, "not float.*dtype=str"),
        ([{"id": True, "text": "雨"}], TypeError, "not bool"),
        ([{"id": "c", "text": float("nan")}], TypeError, 'text of document "c".*fillna'),
        ([{"id": "c", "title": "\udc80", "text": ""}], ValueError, 'title of .*"c".*surrogate'),
        (None, TypeError, "paths or dicts"),
    ],
)
def test_bad_documents_are_named(
    index: zici.Index, documents: Any, error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        index.add(documents)
    assert len(zici.Index("index")) == 2


def test_bad_calls_are_refused(index: zici.Index) -> None:
    with pytest.raises(TypeError, match="ids must be a list"):
        index.delete("ab")
    with pytest.raises(ValueError, match="k must be at least 0"):
        index.search("北京", k=-1)
    with pytest.raises(ValueError, match="in bytes"):
        index.add(DOCUMENTS, memory=512)
    with pytest.raises(TypeError, match="encoding is an option for reading files"):
        index.add(DOCUMENTS, encoding="gbk")
    with pytest.raises(zici.Error, match="is not an index"):
        zici.Index("missing")
    with pytest.raises(zici.Error, match="left alone"):
        zici.Index.build(".", DOCUMENTS)
    with pytest.raises(zici.Error, match="needs the stored text"):
        zici.Index.build("lean", DOCUMENTS, store=False).get("a")
