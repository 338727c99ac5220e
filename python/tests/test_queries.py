"""Query options, rests and stored defaults."""

import pytest

import zici

DOCUMENTS = [
    {"id": "law", "title": "劳动法", "text": "解除劳动合同应当支付赔偿，见第47条。頭髮"},
    {"id": "page", "text": "劳动合同的解除。出發", "rest": "😀首页 记者王小明"},
]


@pytest.fixture
def index(tmp_path):
    return zici.Index.build(tmp_path / "index", DOCUMENTS)


def ids(hits):
    return sorted(hit["id"] for hit in hits)


def test_each_way_to_read_a_query_has_its_keyword(index):
    assert ids(index.search(r"第\d+条", regex=True)) == ["law"]
    assert ids(index.search("髮", verbatim=True)) == ["law"]
    assert ids(index.search("劳动合同解除赔偿", match="words")) == ["law"]
    assert ids(index.search("合同 -赔偿")) == ["page"]
    assert ids(index.search("合同 -赔偿", plain=True)) == ["law", "page"]
    assert index.search("合同 -解除").removed_by == "-解除"
    with pytest.raises(ValueError, match="unclosed group"):
        index.search("(", regex=True)
    with pytest.raises(TimeoutError):
        index.search("合同", timeout=1e-9)


def test_matches_in_a_rest_count_characters(index):
    (hit,) = index.search("王小明", exact=True)
    assert hit["snippet_in_rest"]
    assert [DOCUMENTS[1]["rest"][start:end] for start, end in hit["rest_matches"]] == ["王小明"]
    assert [hit["snippet"][start:end] for start, end in hit["snippet_matches"]] == ["王小明"]


def test_stored_defaults_hold_until_a_search_sets_its_own(index, tmp_path):
    assert index.configure(match="all", k1=1.2) == {"k1": "1.2", "match": "all"}
    again = zici.Index(tmp_path / "index")
    assert ids(again.search("合同 赔偿")) == ["law"]
    assert ids(again.search("合同 赔偿", match="any")) == ["law", "page"]
    with pytest.raises(ValueError, match="b must be"):
        index.configure(match=None, b=7)
    assert index.configure(k1=None) == {"match": "all"}
