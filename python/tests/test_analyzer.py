import json
import pickle
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jieba
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer

import zici

NAMES = ["hybrid", "cjk", "jieba", "jieba-search", "whitespace", "unigram", "words"]
PIECES = [
    *"中华人民共和国的 \n，。😀𠮷ＧＰＵé\u200b顯卡ﬁ",
    "iPhone15",
    "3.5%",
    "👨‍👩‍👧",
    "长江大桥",
]


def random_texts(count: int) -> list[str]:
    draw = random.Random(1)
    return ["".join(draw.choices(PIECES, k=draw.randrange(30))) for _ in range(count)]


def test_lcut_cuts_as_jieba_does(samples: Path) -> None:
    texts = [document["text"] for document in zici.extract(samples)] + random_texts(300)
    assert [zici.lcut(text) for text in texts] == [jieba.lcut(text) for text in texts]


def test_lcut_takes_jiebas_arguments() -> None:
    assert zici.lcut(sentence="今天下雨", cut_all=False, HMM=True) == jieba.lcut("今天下雨")
    for mode in ({"cut_all": True}, {"HMM": False}):
        assert zici.lcut("杭研在北京大学", **mode) == jieba.lcut("杭研在北京大学", **mode)


@pytest.mark.parametrize("name", NAMES)
def test_offsets_slice_what_the_command_lines_bytes_do(
    name: str, command: Callable[..., str]
) -> None:
    # Long enough to be analyzed on another thread.
    text = "".join(random_texts(600))
    expected = json.loads(command("analyze", "--json", "-a", name, "--", text))["tokens"]
    encoded = text.encode()
    tokens = zici.Analyzer(name).tokens(text)
    assert [(t.text, text[t.start : t.end], t.position) for t in tokens] == [
        (t["text"], encoded[t["start"] : t["end"]].decode(), t["position"]) for t in expected
    ]
    assert zici.Analyzer(name)(text) == [token.text for token in tokens]


def test_batches_keep_their_order_over_many_chunks() -> None:
    texts = random_texts(500) * 40
    analyzer = zici.Analyzer("jieba")
    assert analyzer.batch(iter(texts)) == [analyzer(text) for text in texts]
    assert zici.lcut_batch(pd.Series(texts)) == [zici.lcut(text) for text in texts]
    assert zici.lcut_batch([]) == []


def test_word_lists_are_files_or_words() -> None:
    Path("words.txt").write_text("杭研大厦 100\r\n", encoding="gbk")
    text = "他来到了网易杭研大厦"
    lists: list[Any] = ["words.txt", Path("words.txt"), [Path("words.txt")], {"杭研大厦"}]
    for words in lists:
        analyzer = zici.Analyzer("jieba", user_dict=words, stop_words=["他", "了"])
        assert analyzer(text) == ["来到", "网易", "杭研大厦"]
    with pytest.raises(ValueError, match=r"write Path\('words.txt'\)"):
        zici.Analyzer("jieba", user_dict=["words.txt"])


def test_a_dict_gives_each_word_its_frequency() -> None:
    analyzer = zici.Analyzer("jieba", user_dict={"长江大桥": 0, "杭研大厦": 100})
    assert analyzer("长江大桥，杭研大厦") == ["长江", "大桥", "杭研大厦"]


def test_maxmatch_takes_its_words_from_memory() -> None:
    analyzer = zici.Analyzer("maxmatch", user_dict=["南京市长"], stop_words="zh")
    assert analyzer("南京市长的江") == ["南京市长", "江"]
    with pytest.raises(ValueError, match="needs a dictionary"):
        zici.Analyzer("maxmatch", stop_words=["的"])


def test_a_pickle_needs_none_of_the_files() -> None:
    Path("mine.toml").write_text('tokenizer = "jieba"\nwords = ["杭研大厦"]', encoding="utf-8")
    saved = pickle.dumps(zici.Analyzer("mine.toml"))
    Path("mine.toml").unlink()
    restored = pickle.loads(saved)
    assert (restored.name, restored("网易杭研大厦")) == ("mine", ["网易", "杭研大厦"])
    assert b"_analyzer" not in saved


@pytest.mark.parametrize("tokenizer", [zici.Analyzer("jieba"), zici.lcut])
def test_a_vectorizer_is_cloned_fitted_and_saved(tokenizer: Callable[[str], list[str]]) -> None:
    vectorizer = clone(TfidfVectorizer(tokenizer=tokenizer, token_pattern=None))
    restored = pickle.loads(pickle.dumps(vectorizer.fit(["北京秋天", "秋天电影"])))
    assert restored.inverse_transform(restored.transform(["北京下雨"]))[0].tolist() == ["北京"]


@pytest.mark.parametrize(
    ("texts", "error", "message"),
    [
        ("今天下雨", TypeError, "not one str"),
        (pd.DataFrame({"text": ["雨"]}), TypeError, "one of its columns"),
        (pd.Series(["雨", None]), TypeError, r"texts\[1\] must be a str.*fillna"),
        ([b"rain"], TypeError, "decode it first"),
        (["雨", "下\ud83d"], ValueError, r"texts\[1\] has a lone surrogate at index 1"),
    ],
)
def test_bad_texts_are_named(texts: Any, error: type[Exception], message: str) -> None:
    for batch in (zici.lcut_batch, zici.Analyzer().batch):
        with pytest.raises(error, match=message):
            batch(texts)


def test_bad_analyzers_give_the_librarys_message() -> None:
    with pytest.raises(ValueError, match="unknown analyzer .*hybrid, cjk"):
        zici.Analyzer("jeiba")
    with pytest.raises(FileNotFoundError, match="missing.txt"):
        zici.Analyzer("jieba", user_dict="missing.txt")
    with pytest.raises(ValueError, match="cjk takes no dictionary"):
        zici.Analyzer("cjk", user_dict=["云计算"])
