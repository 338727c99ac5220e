import pytest

import zici


@pytest.fixture
def index(tmp_path):
    texts = {"ram": "記憶體不足", "battery": "固态电池量产"}
    return zici.Index.build(tmp_path / "index", [{"id": i, "text": t} for i, t in texts.items()])


def ids(hits):
    return [hit["id"] for hit in hits]


def test_synonyms_are_a_name_a_file_or_lines(index, tmp_path):
    file = tmp_path / "synonyms.txt"
    file.write_bytes("battery，电池\r\n".encode("gbk"))
    assert ids(index.search("内存", synonyms="tw")) == ["ram"]
    assert ids(index.search("battery", synonyms=file)) == ["battery"]
    assert ids(index.search("cell", synonyms=[file, "tw", "cell => 电池"])) == ["battery"]
    with pytest.raises(FileNotFoundError):
        index.search("内存", synonyms="missing.txt")
    with pytest.raises(ValueError, match="line 1"):
        index.search("内存", synonyms=["a => b => c"])


def test_stored_synonyms_and_pinyin_hold_until_a_search_sets_its_own(index):
    index.configure(synonyms="tw", pinyin=True)
    assert sorted(ids(index.search("内存 gtdc"))) == ["battery", "ram"]
    assert ids(index.search("内存 gtdc", synonyms=[], pinyin=False)) == []


def test_a_slip_has_a_suggestion(index):
    assert index.search("固态电驰").suggestion == "固态电池"
    assert index.search("固态电池").suggestion is None


def test_words_are_spelt_right_and_an_old_pickle_keeps_its_terms():
    assert zici.Analyzer("jieba")("乾隆的著作很乾燥") == ["乾隆", "的", "著作", "很", "干燥"]
    old = zici.Analyzer.__new__(zici.Analyzer)
    old.__setstate__(
        '{"name":"jieba","tokenizer":"jieba","folds":{"nfkc":true,"lowercase":true,"simplify":true,'
        '"drop_invisible":true,"join_han":true},"dictionary":[],"stop_words":[],"keep":[],"drop":[]}'
    )
    assert old("乾隆café") == ["干隆", "caf", "é"]
