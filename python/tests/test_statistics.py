import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas
import pytest
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

import zici

NEWS = Path(__file__).parents[2] / "examples" / "statistics" / "news.csv"


@pytest.fixture
def news(tmp_path: Path) -> zici.Index:
    return zici.Index.build(tmp_path / "news", NEWS, fields=["date:date", "source"])


def test_rows_are_the_commands(
    news: zici.Index, tmp_path: Path, command: Callable[..., str]
) -> None:
    def printed(name: str, *flags: str) -> list[Any]:
        lines = command(name, str(tmp_path / "news"), *flags, "--json").splitlines()
        return [json.loads(line) for line in lines]

    assert zici.frequencies(news, ngram=2, k=0) == printed("frequencies", "--ngram=2", "-k0")
    assert zici.collocates(tmp_path / "news", "电池", window=2) == printed(
        "collocates", "电池", "--window=2"
    )
    assert zici.keywords(NEWS, filter={"date": 2024}, fields="date:date") == printed(
        "keywords", "--filter=date=2024"
    )
    assert zici.new_words(news) == printed("new-words") != []


def test_pandas_takes_the_rows_and_gives_the_documents() -> None:
    frame = pandas.DataFrame({"text": ["猫和狗", "猫追猫", "狗叫"], "year": [2023, 2024, 2024]})
    rows = zici.frequencies(frame, fields="year:number", by="year", term=["猫"], characters=True)
    table = pandas.DataFrame(rows).pivot(index="term", columns="value", values="count")
    assert table.loc["猫"].to_dict() == {2023: 1, 2024: 2}
    assert (rows.total, rows.documents, rows.tokens) == (1, 3, 8)
    assert rows.columns == list(rows[0])


def test_offsets_count_characters() -> None:
    document = {"id": "a", "title": "𠮷頭髮", "text": "é头发，😀頭髮和头发"}
    rows = zici.concordance([document], "头发", sort="left")
    assert rows.total == 4
    for row in rows:
        assert document[row["field"]][row["start"] : row["end"]] == row["match"]


def test_the_measures_are_nltks() -> None:
    analyzer = zici.Analyzer("jieba")
    words = [word for document in zici.extract(NEWS) for word in analyzer(document["text"])]
    finder, counts = BigramCollocationFinder.from_words(words), Counter(words)
    corpus = [{"text": " ".join(words)}]
    rows = zici.collocates(corpus, "电池", analyzer="whitespace", left=0, right=1, k=0)
    assert len(rows) > 5 and (rows.tokens, rows.occurrences) == (len(words), counts["电池"])
    measures = {
        "mi": BigramAssocMeasures.pmi,
        "t": BigramAssocMeasures.student_t,
        "log_likelihood": BigramAssocMeasures.likelihood_ratio,
    }
    for row in rows:
        pair = "电池", row["term"]
        for name, measure in measures.items():
            assert row[name] == pytest.approx(finder.score_ngram(measure, *pair))
        dice = finder.score_ngram(BigramAssocMeasures.dice, *pair)
        assert 2 ** (row["log_dice"] - 14) == pytest.approx(dice)


def test_another_corpus_can_be_the_reference(news: zici.Index) -> None:
    rows = zici.keywords([{"text": "熊猫吃竹子。熊猫睡了。"}], against=news, stop_words="zh")
    assert (rows[0]["term"], rows[0]["count"], rows[0]["reference_count"]) == ("熊猫", 2, 0)


def test_mistakes_are_named(news: zici.Index, tmp_path: Path) -> None:
    with pytest.raises(TypeError, match="'ngrams' is not an option"):
        zici.frequencies(news, ngrams=2)
    with pytest.raises(TypeError, match="fields is an option for reading"):
        zici.frequencies(news, fields="date")
    with pytest.raises(ValueError, match="whole number"):
        zici.frequencies(news, k=-1)
    with pytest.raises(zici.Error, match="--no-store"):
        zici.concordance(zici.Index.build(tmp_path / "bare", NEWS, store=False), "电池")
