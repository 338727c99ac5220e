"""`zici.jieba` against jieba itself, and `words` from Python."""

import io
import pickle
import random
from pathlib import Path

import jieba as theirs
import jieba.analyse
import jieba.posseg
import pytest

import zici
from zici import jieba as ours

PIECES = [
    *"中华人民共和国的杭研 \n，。😀𠮷Ｇé體髮龘%-+#._\x1c\0",
    *[
        "\r\n",
        "iPhone15",
        "3.5%",
        "T恤",
        "C++",
        "AT&T",
        "长江大桥",
        "云账房",
        "台中",
        "中将",
        "李小福",
    ],
]
USER_WORDS = "云账房 5 nz\n李小福 nr\nPhone 3\n杭研 0\n江大 20000\nA/B 9\n"


@pytest.fixture
def texts(samples):
    draw = random.Random(1)
    made = ["".join(draw.choices(PIECES, k=draw.randrange(20))) for _ in range(200)]
    return made + [document["text"][:400] for document in zici.extract(samples)]


@pytest.fixture(autouse=True)
def _own_removed_words(monkeypatch):
    """jieba keeps them in one set for all its tokenizers."""
    monkeypatch.setattr(theirs.finalseg, "Force_Split_Words", set())


def every_result(tokenizer, tagger, texts):
    for text in texts:
        yield tokenizer.lcut(text, cut_all=True)
        for hmm in (True, False):
            yield list(tokenizer.cut(text, HMM=hmm))
            yield list(tokenizer.cut_for_search(text, HMM=hmm))
            yield list(tokenizer.tokenize(text, HMM=hmm))
            yield list(tokenizer.tokenize(text, "search", hmm))
            yield [tuple(word) for word in tagger.cut(text, HMM=hmm)]


def test_every_mode_agrees_before_and_after_the_dictionary_changes(texts):
    def results(module):
        tokenizer = module.Tokenizer()
        tagger = module.posseg.POSTokenizer(tokenizer)
        yield from every_result(tokenizer, tagger, texts)
        tokenizer.load_userdict(io.BytesIO(USER_WORDS.encode()))
        tokenizer.add_word("人民共", tag="x")
        tokenizer.del_word("长江大桥")
        yield tokenizer.suggest_freq("台中", True), tokenizer.suggest_freq(("中", "将"), True)
        yield tokenizer.total, tokenizer.FREQ["李小福"], tokenizer.FREQ.get("中国")
        yield from every_result(tokenizer, tagger, texts)

    for mine, jiebas in zip(results(ours), results(theirs), strict=True):
        assert mine == jiebas


def test_a_main_dictionary_replaces_jiebas(texts, tmp_path):
    Path("main.txt").write_text("中华 9 ns\n华人 30 n\n民共和 4 v\n的 90 uj\n", encoding="utf-8")

    def results(module):
        tokenizer = module.Tokenizer("main.txt")
        tokenizer.tmp_dir = str(tmp_path)
        return list(every_result(tokenizer, module.posseg.POSTokenizer(tokenizer), texts[:100]))

    assert results(ours) == results(theirs)


def test_keywords_and_their_weights_agree(texts):
    Path("idf.txt").write_text("中华 2.5\n台中 9\n的 0.1\n", encoding="utf-8")
    Path("stop.txt").write_text("长江大桥\niphone15\n", encoding="utf-8")

    def results(module):
        own, rank = module.analyse.TFIDF(), module.analyse.TextRank()
        own.set_idf_path("idf.txt")
        own.set_stop_words("stop.txt")
        rank.set_stop_words("stop.txt")
        for text in texts[150:]:
            for extract in (module.analyse.extract_tags, own.extract_tags, rank.textrank):
                yield extract(text, 5)
                yield extract(text, None, withWeight=True)
                yield [str(w) for w in extract(text, allowPOS=("n", "ns"), withFlag=True)]

    for mine, jiebas in zip(results(ours), results(theirs), strict=True):
        weighed = jiebas and isinstance(jiebas[0], tuple)
        assert mine == ([(w, pytest.approx(x)) for w, x in jiebas] if weighed else jiebas)


def test_lists_are_read_as_people_save_them_and_faults_are_named():
    tokenizer = ours.Tokenizer()
    Path("gbk.csv").write_text("词语,词频\r\n云账房,很多\r\n", encoding="gbk")
    with pytest.warns(zici.InputWarning, match="gbk.csv: line 2"):
        tokenizer.load_userdict("gbk.csv")
    assert tokenizer.lcut("云账房上线".encode("gbk")) == ["云账房", "上线"]
    with pytest.raises(FileNotFoundError):
        tokenizer.load_userdict("missing.txt")
    with pytest.raises(ValueError, match="line 1"):
        ours.analyse.TFIDF("gbk.csv")


def test_words_is_an_analyzer_that_pickles_and_indexes():
    analyzer = pickle.loads(pickle.dumps(zici.Analyzer("words", user_dict=["云账房"])))
    assert analyzer("他在圖書館用雲賬房。") == ["他", "在", "图书", "馆", "用", "云账房"]
    index = zici.Index.build("index", [{"id": "a", "text": "他在圖書館"}], analyzer="words")
    assert [hit["id"] for hit in index.search("图书")] == ["a"]
