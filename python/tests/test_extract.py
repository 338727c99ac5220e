import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import zici

PAGE = (
    "<meta charset=gb2312><title>新桥通车</title><nav>首页</nav><p>青石大桥今天上午正式通车。</p>"
)


def test_documents_are_the_command_lines(samples: Path, command: Callable[..., str]) -> None:
    printed = command("extract", "--json", samples).splitlines()
    assert list(zici.extract(samples)) == [{"url": "", **json.loads(line)} for line in printed]


def test_input_options_are_keywords() -> None:
    Path("a.dat").write_text("编码,评论\n1,很好\n", encoding="gbk")
    Path("b.txt").write_text("不读", encoding="utf-8")
    [document] = zici.extract(".", format="CSV", glob="*.dat", id_field="编码", text_field="评论")
    assert (document["id"], document["text"]) == ("1", "很好")


def test_the_rest_and_fields_come_with_a_record() -> None:
    Path("a.csv").write_text("问,答,价格,店\n多少钱,不贵,￥89.5,东门\n", encoding="utf-8")
    [whole] = zici.extract("a.csv", text_field=["问", "答"], rest=True, all_fields=True)
    assert (whole["text"], whole["rest"]) == ("多少钱\n\n不贵", "￥89.5\t东门")
    assert whole["fields"] == {"价格": 89.5, "店": "东门"}
    with pytest.warns(zici.InputWarning, match='--field "价钱": no record has it'):
        [bare] = zici.extract("a.csv", text_field="答", fields=["店", "价钱:number"])
    assert "rest" not in bare
    assert bare["fields"] == {"店": "东门"}


def test_office_files_are_read_or_named() -> None:
    fixtures = Path(__file__).parents[2] / "corpora/tests/fixtures"
    with pytest.warns(zici.InputWarning, match="scanned.pdf: scanned"):
        found = list(zici.extract([fixtures / "scanned.pdf", fixtures / "python-docx.docx"]))
    assert [document["title"] for document in found] == ["购票须知"]


def test_passages_are_cut_from_files() -> None:
    Path("a.txt").write_text("甲甲。乙乙。", encoding="utf-8")
    passages = zici.extract("a.txt", passages=3)
    assert [(p["id"], p["text"]) for p in passages] == [
        ("a.txt#1", "甲甲。"),
        ("a.txt#2", "乙乙。"),
    ]


def test_a_bad_record_is_a_warning_or_under_strict_an_error() -> None:
    Path("a.jsonl").write_text('{"text": "好"}\n{"text": \n', encoding="utf-8")
    with pytest.warns(zici.InputWarning, match="skipped a.jsonl:2") as caught:
        assert [document["text"] for document in zici.extract("a.jsonl")] == ["好"]
    assert caught[0].filename == __file__
    with pytest.raises(zici.Error, match="a.jsonl:2"):
        list(zici.extract("a.jsonl", strict=True))


def test_reading_nothing_is_an_error() -> None:
    with pytest.raises(zici.Error, match="no documents were read"):
        list(zici.extract("."))


def test_a_page_is_the_same_as_text_and_as_bytes() -> None:
    expected = {"title": "新桥通车", "text": "青石大桥今天上午正式通车。"}
    assert zici.extract_html(PAGE) == {**expected, "encoding": "UTF-8"}
    assert zici.extract_html(PAGE.encode("gbk")) == {**expected, "encoding": "GBK"}
    assert "首页" in zici.extract_html(PAGE, all_text=True)["text"]


@pytest.mark.parametrize(
    ("paths", "options", "error", "message"),
    [
        (PAGE * 100, {}, FileNotFoundError, "extract_html"),
        ([Path("missing")], {}, FileNotFoundError, "missing"),
        ([{"id": "a", "text": "雨"}], {}, TypeError, "give it paths"),
        (".", {"encodng": "gbk"}, TypeError, "'encodng'; input options are format, encoding"),
        (".", {"encoding": "gkb"}, ValueError, "unknown encoding"),
        (".", {"format": "pdf"}, ValueError, "unknown format"),
        (".", {"lines": "no"}, TypeError, "lines must be a bool"),
    ],
    ids=range(7),
)
def test_bad_arguments_fail_before_any_reading(
    paths: Any, options: Any, error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        zici.extract(paths, **options)
