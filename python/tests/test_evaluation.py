import html
import json
import pickle
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pytest

import zici

GOLD = [["南京市", "长江", "大桥"], ["明天", "放晴"]]


@pytest.fixture
def beir() -> Path:
    folder = Path("beir")
    folder.mkdir()
    for name, content in {
        "corpus.jsonl": '{"_id": "1", "text": "小猫睡着了"}\n{"_id": "2", "text": "北京下雨"}\n',
        "queries.jsonl": '{"_id": "10", "text": "猫"}\n',
        "qrels.tsv": "query-id\tcorpus-id\tscore\n10\t1\t1\n",
    }.items():
        (folder / name).write_text(content, encoding="utf-8")
    return folder


def test_a_report_has_the_command_lines_figures(samples: Path, command: Callable[..., str]) -> None:
    expected = json.loads(command("compare", samples, "--json", "--seed", "3"))
    for documents in (samples, zici.extract(samples)):
        report = zici.compare(documents, seed=3)
        assert report.keys() == expected.keys()
        columns = ["name", "tokens", "findability.f1"]
        ours, theirs = (pd.json_normalize(of["analyzers"])[columns] for of in (report, expected))
        assert ours.equals(theirs)


def test_a_report_shows_itself_and_keeps_text_as_text() -> None:
    text = '😀"><script>猫'
    report = pickle.loads(pickle.dumps(zici.compare([{"text": "小猫"}], queries=["猫"], text=text)))
    frame = re.fullmatch(r'<iframe [^<>]*srcdoc="([^"<>]*)"></iframe>', report._repr_html_())
    assert frame and html.unescape(frame[1]) == report.to_html()
    assert "<script" not in report.to_html()
    assert "whitespace" in str(report) and "'analyzers'" not in str(report)
    token = report["alignments"][0]["analyzers"][0]["tokens"][-1]
    assert text[token["start"] : token["end"]] == "猫"


def test_a_dict_names_analyzers_that_differ_only_in_their_words() -> None:
    mine = zici.Analyzer("jieba", user_dict=["长江大桥 0"])
    with pytest.raises(ValueError, match="give a dict"):
        zici.compare(analyzers=["jieba", mine], gold=GOLD)
    report = zici.compare(analyzers={"plain": "jieba", "mine": mine}, gold=GOLD)
    recalls = {row["name"]: row["segmentation"]["recall"] for row in report["analyzers"]}
    assert recalls == {"plain": 0.6, "mine": 1.0}


def test_segmentation_scores_files_and_lists_alike(command: Callable[..., str]) -> None:
    Path("gold.txt").write_text("\n".join(map(" ".join, GOLD)), encoding="gbk")
    expected = json.loads(command("eval", "segmentation", "gold.txt", "--json"))
    predicted = zici.lcut_batch(map("".join, GOLD))
    assert zici.eval_segmentation("gold.txt") == expected
    assert zici.eval_segmentation(GOLD, predicted=predicted) == expected
    gated = zici.eval_segmentation(GOLD, "unigram", errors="errors.csv", baseline=expected)
    assert not gated["gate"]["passed"] and set(pd.read_csv("errors.csv")["kind"]) == {"split"}
    assert zici.eval_segmentation(GOLD, words={"南京市", "明天", "放晴"})["oov_recall"] == 0


def test_retrieval_scores_analyzers_and_runs(beir: Path) -> None:
    assert zici.eval_retrieval(beir)["ndcg@10"] == 1
    assert zici.eval_retrieval(beir, "cjk")["ndcg@10"] == 0
    assert zici.eval_retrieval(beir, run={10: {1: 0.5, 2: 0.9}})["mrr@10"] == 0.5
    assert zici.compare(beir=beir)["analyzers"][0]["retrieval"]["ndcg@10"] == 1
    Path("other.run").write_text("q10 Q0 1 1 2.0 other\n")
    with pytest.warns(zici.InputWarning, match="same query ids"):
        assert zici.eval_retrieval(beir, run="other.run")["mrr@10"] == 0


def test_a_log_is_pooled_graded_scored_tuned_and_gated() -> None:
    log = Counter({topic: count for count, topic in enumerate("猫狗鱼鸟马", 1)})
    documents = [{"id": f"{size}{topic}", "text": size + topic} for topic in log for size in "大小"]
    pair = ["hybrid", "cjk"]
    for queries in (log, pd.Series(list(log.elements())).value_counts()):
        assert zici.compare(documents, pair, queries=queries)["log"]["searches"] == 15

    rows = pd.DataFrame(zici.pool(documents, queries=log, output="sheet.csv", html="judge.html"))
    assert list(rows["doc_id"]) == list(pd.read_csv("sheet.csv")["doc_id"])
    rows.loc[rows["doc_id"].str.startswith("小"), "grade"] = 1
    assert len(zici.pool(documents, queries=log, qrels=rows)) == 5
    rows.to_csv("sheet.csv", index=False, encoding="gbk")

    hybrid, cjk = zici.eval_retrieval(documents, pair, qrels="sheet.csv", k=2, per_query=True)
    assert (hybrid["precision@2"], hybrid["judged@10"]) == (0.5, 0.5)
    assert cjk["significance"]["losses"] == 5
    report = zici.compare(documents, pair, qrels="sheet.csv", lang="zh")
    assert "cjk 输给 hybrid 之处" in report.to_html()

    tuning = zici.tune(documents, qrels="sheet.csv")
    assert (tuning["before"], tuning["significant"]) == (hybrid["ndcg@10"], False)
    zici.Index.build("index", documents)
    built = zici.eval_retrieval(
        index="index", qrels="sheet.csv", constants=tuning["constants"], baseline=hybrid
    )
    assert built["gate"]["passed"]
    gate = zici.eval_retrieval(documents, "cjk", qrels="sheet.csv", baseline=hybrid)["gate"]
    assert not gate["passed"] and sum(it["kind"] == "query" for it in gate["worse"]) == 5


def test_bad_arguments_are_refused(beir: Path) -> None:
    with pytest.raises(TypeError, match="analyzers must be a list"):
        zici.compare(beir=beir, analyzers="jieba")
    with pytest.raises(TypeError, match=r"gold\[0\] must be a list of words"):
        zici.eval_segmentation(["南京市 长江 大桥"])
    with pytest.raises(TypeError, match="not both"):
        zici.eval_segmentation(GOLD, "jieba", predicted=GOLD)
    with pytest.raises(ValueError, match="NaN"):
        zici.eval_retrieval(beir, run={"10": {"1": float("nan")}})
    with pytest.raises(zici.Error, match="no text to compare on"):
        zici.compare([])


def test_a_sheet_is_no_more_open_than_the_files_that_it_quotes() -> None:
    Path("notes").mkdir()
    Path("notes/a.txt").write_text("小猫", encoding="utf-8")
    Path("notes/a.txt").chmod(0o600)
    assert zici.pool("notes", queries=["猫"], output="sheet.csv", html="judge.html")
    assert [Path(name).stat().st_mode & 0o077 for name in ("sheet.csv", "judge.html")] == [0, 0]
