import json
from pathlib import Path

import pytest

from driver import BenchError, corpus, queries

TEXT = "南京市长江大桥于1968年通车，是一座铁路公路两用桥。It is long。"


def prepared(tmp_path: Path, content: str) -> corpus.Corpus:
    (tmp_path / "given.jsonl").write_bytes(content.encode())
    return corpus.prepare(tmp_path / "given.jsonl", tmp_path / "clean.jsonl")


def test_a_plain_corpus_is_measured_as_it_is(tmp_path: Path) -> None:
    found = prepared(tmp_path, '{"id":"a","text":"一"}\r\n{"_id":"b","title":"题","text":"二"}')
    assert (found.path.name, found.documents) == ("given.jsonl", 2)


@pytest.mark.parametrize(
    "content",
    [
        '\ufeff{"id":"a","text":"一"}\n{"id":"b","text":"二"}\n',
        '{"id":"a","text":"一"}\n\n{"id":"b","text":"二"}\n',
        '{"id":"a","text":"一"}\n{"id":"a","text":"二"}\n',
        '{"text":"一"}\n{"text":"二"}\n',
        '{"id":"a","content":"一"}\n{"id":"b","body":"二"}\n',
    ],
)
def test_a_corpus_that_engines_would_read_differently_is_rewritten(
    tmp_path: Path, content: str
) -> None:
    lines = prepared(tmp_path, content).path.read_text(encoding="utf-8").splitlines()
    assert list(map(json.loads, lines)) == [
        {"id": "1", "title": "", "text": "一"},
        {"id": "2", "title": "", "text": "二"},
    ]


@pytest.mark.parametrize("line", ["{", "[]", '{"id":"b"}'])
def test_a_bad_record_is_named_by_line(tmp_path: Path, line: str) -> None:
    with pytest.raises(BenchError, match=r"given\.jsonl:2: "):
        prepared(tmp_path, '{"id":"a","text":"一"}\n' + line)


def test_copies_of_the_corpus_have_distinct_ids(tmp_path: Path) -> None:
    base = prepared(tmp_path, '{"id":"1","text":"一"}\n{"id":"11","text":"二"}\n')
    scaled = base.repeated(12, tmp_path / "scaled.jsonl")
    assert scaled.documents == len({document.id for document in scaled}) == 24
    assert [document.text for document in scaled] == ["一", "二"] * 12


def test_sampled_queries_come_from_the_corpus_and_follow_the_seed(tmp_path: Path) -> None:
    base = prepared(tmp_path, json.dumps({"id": "a", "text": TEXT}))
    found = queries.sample(base, seed=1, count=200)
    assert found == queries.sample(base, seed=1, count=200) != queries.sample(base, 2, 200)
    assert all(text in TEXT for text in found.ranked + found.phrases)
    assert {len(text) for text in found.ranked} == set(range(4, 17))
    assert {len(text) for text in found.phrases} == set(range(2, 7))
    assert all(map(queries.HAN_RUN.fullmatch, found.phrases))


def test_a_corpus_without_chinese_gives_no_queries(tmp_path: Path) -> None:
    with pytest.raises(BenchError, match="too little Chinese"):
        queries.sample(prepared(tmp_path, '{"id":"a","text":"plain words"}'), seed=1, count=5)


def test_a_query_file_may_have_a_bom_and_crlf_but_no_unknown_kind(tmp_path: Path) -> None:
    path = tmp_path / "queries.tsv"
    path.write_bytes("\ufeffor\t长江大桥\r\n\r\nphrase\t南京\r\n".encode())
    assert queries.read(path) == queries.Queries(["长江大桥"], ["南京"])
    path.write_bytes("or\t长江\nand\t南京\n".encode())
    with pytest.raises(BenchError, match=r"queries\.tsv:2: "):
        queries.read(path)


def test_added_fields_follow_the_seed_and_leave_the_documents_alone(tmp_path: Path) -> None:
    plain = prepared(tmp_path, '{"id":"a","text":"一"}\n{"id":"b","text":"二"}\n')
    first, again, other = (
        plain.with_fields(seed, tmp_path / name) for seed, name in [(1, "a"), (1, "b"), (2, "c")]
    )
    assert first.path.read_bytes() == again.path.read_bytes() != other.path.read_bytes()
    assert list(first) == list(plain)
    for record in map(json.loads, first.path.read_bytes().splitlines()):
        assert "2015" < record["date"] < "2025"
        assert record["source"]
        assert record["price"] > 0
