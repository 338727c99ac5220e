import itertools
import json
import os
import random
import subprocess
from pathlib import Path

import pytest

from driver.opensearch import Refused

PIECES = [
    *"字的了𠮷𠀀〇⼈，。、“ＡｂＣ１㎏㍿ﬁİßéかｶ한😀🏽❤\u200b\u200d\ufe0f\u0301 \n\t._-",
    *["北京", "圖書館", "南京市长江大桥", "GPU", "KX4800B", "the", "3.14", "C++", "👨‍👩‍👧"],
]
HYBRID = {"analyzer": "zici_hybrid"}


def zici(*arguments, input=None):
    command = [os.environ.get("ZICI_BINARY", "zici"), *arguments]
    return subprocess.check_output(command, input=input, encoding="utf-8")


def analyzed(name, texts):
    lines = "".join(json.dumps({"id": f"d{n}", "text": t}) + "\n" for n, t in enumerate(texts))
    printed = zici("analyze", "-a", name, "--json", "--input", "-", input=lines)
    return [json.loads(line)["tokens"] for line in printed.split("\n")[:-1]]


@pytest.fixture(scope="module")
def texts():
    """Random texts, and the first 1,000 of the JSON Lines that `ZICI_TEST_CORPUS` may name."""
    draw = random.Random(20)
    found = [f"头{''.join(draw.choices(PIECES, k=draw.randrange(40)))}尾" for _ in range(150)]
    if corpus := os.environ.get("ZICI_TEST_CORPUS"):
        with open(corpus, encoding="utf-8") as lines:
            found += [json.loads(line)["text"] for line in itertools.islice(lines, 1000)]
    return found


def marked(node, kind, text, highlighter="unified", **options):
    """The texts that match, best first, with their matches in brackets."""
    marks = {"type": highlighter, "number_of_fragments": 0, "pre_tags": ["["], "post_tags": ["]"]}
    query = {kind: {"body": {"query": text, **options}}}
    body = {"query": query, "size": 1000, "highlight": {"fields": {"body": marks}}}
    hits = node.call("POST", "/t/_search", body)["hits"]["hits"]
    return [hit["highlight"]["body"][0].replace("][", "") for hit in hits]


@pytest.mark.parametrize("name", ["hybrid", "jieba", "jieba-search", "words", "unigram", "cjk"])
def test_tokens_and_offsets_are_those_of_zici_analyze(node, index, texts, name):
    index({"analyzer": "zici_" + name.replace("-", "_")})
    respelt = set()
    for text, printed in zip(texts, analyzed(name, texts), strict=True):
        widths = (w for c in text for w in [1 + (c > "\uffff"), *[0] * (len(c.encode()) - 1)])
        units = [0, *itertools.accumulate(widths)]
        expected = [(units[t["start"]], units[t["end"]], t["position"]) for t in printed]
        tokens = node.call("POST", "/t/_analyze", {"field": "body", "text": text})["tokens"]
        assert [(t["start_offset"], t["end_offset"], t["position"]) for t in tokens] == expected
        pairs = ((ours["text"], its["token"]) for ours, its in zip(printed, tokens, strict=True))
        respelt.update(pair for pair in pairs if pair[0] != pair[1])
    # The command spells words for reading (乾隆, café), and an index holds them folded.
    assert not respelt or name in ["jieba", "jieba-search", "words"]
    if respelt:
        folded = analyzed("unigram", [f"头，{term}" for pair in respelt for term in pair])
        terms = [[token["text"] for token in tokens] for tokens in folded]
        assert terms[::2] == terms[1::2]


@pytest.mark.parametrize(
    ("highlighter", "stored"),
    [
        ("unified", {}),
        ("unified", {"index_options": "offsets"}),
        ("plain", {}),
        ("fvh", {"term_vector": "with_positions_offsets"}),
    ],
)
def test_matches_are_marked_as_written(node, index, highlighter, stored):
    index(HYBRID | stored, ["🎉𠮷市立圖書館，ＧＰＵ", "天气"])
    for kind in ["match", "match_phrase"]:
        assert marked(node, kind, "图书馆", highlighter) == ["🎉𠮷市立[圖書館]，ＧＰＵ"]
        assert marked(node, kind, "𠮷", highlighter) == ["🎉[𠮷]市立圖書館，ＧＰＵ"]
        assert marked(node, kind, "gpu", highlighter) == ["🎉𠮷市立圖書館，[ＧＰＵ]"]


def test_a_han_phrase_equals_a_scan(node, index):
    draw = random.Random(3)
    texts = ["".join(draw.choices("北京城𠮷北京城𠮷，a", k=12)) for _ in range(150)]
    texts += ["北京，京城", "北，京城"]
    index(HYBRID, texts)
    phrases = ("".join(draw.choices("北京城𠮷", k=draw.randint(1, 5))) for _ in range(60))
    for phrase in ["北京城", *phrases]:
        body = {"query": {"match_phrase": {"body": phrase}}, "size": 1000, "_source": False}
        found = {int(hit["_id"]) for hit in node.call("POST", "/t/_search", body)["hits"]["hits"]}
        assert found == {number for number, text in enumerate(texts) if phrase in text}, phrase


def test_a_pair_outranks_its_characters_scattered(node, index):
    index(HYBRID, ["京，北，京，北", "我住在北京的东边", "天气", "下雨"])
    assert marked(node, "match", "北京")[0] == "我住在[北京]的东边"
    assert marked(node, "match", "北京", operator="and") == ["我住在[北京]的东边"]


def test_prefixes_and_wildcards_are_folded(node, index):
    index(HYBRID, ["新款GPUX顯卡"])
    assert marked(node, "match_phrase_prefix", "新款ＧＰ") == ["[新款GPUX]顯卡"]
    query = {"query_string": {"query": 'ＧP*X AND "顯卡"', "default_field": "body"}}
    assert node.call("POST", "/t/_count", {"query": query})["count"] == 1


def test_only_missing_search_analyzers_are_filled_in(node, index):
    own = {"type": "text", "analyzer": "zici_jieba_search", "search_analyzer": "zici_jieba"}
    index({"fields": {"own": own, "bare": {"type": "text", **HYBRID}}})
    mappings = node.call("GET", "/t/_mapping")["t"]["mappings"]
    assert mappings["properties"]["body"]["fields"] == {
        "own": own,
        "bare": {
            "type": "text",
            "analyzer": "zici_hybrid",
            "search_analyzer": "zici_hybrid_query",
            "search_quote_analyzer": "zici_hybrid_phrase",
        },
    }


def test_dictionaries_come_from_the_config_folder(node, index):
    (node.config / "shop.dict").write_bytes("云杉智算盒\r\n白鹭湾创客园\r\n".encode("gbk"))
    (node.config / "shop.toml").write_text('tokenizer = "jieba"\ndictionaries = ["shop.dict"]')
    lists = {"analyzer": "jieba", "user_dict": ["shop.dict"], "stop_words": "zh", "version": 2}
    analysis = {
        "tokenizer": {"shop": {"type": "zici", **lists}},
        "analyzer": {
            "html": {"tokenizer": "shop", "char_filter": ["html_strip"]},
            "direct": {"type": "zici", **lists},
            "defined": {"type": "zici", "analyzer": "shop.toml", "stop_words": ["zh"]},
        },
    }
    index({"analyzer": "html"}, ["<p>新的雲杉智算盒。</p>", "云杉"], analysis)
    assert marked(node, "match", "云杉智算盒") == ["<p>新的[雲杉智算盒]。</p>"]
    for name in analysis["analyzer"]:
        answer = node.call("POST", "/t/_analyze", {"analyzer": name, "text": "新的雲杉智算盒"})
        assert [token["token"] for token in answer["tokens"]] == ["新", "云杉智算盒"]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"analyzer": "jeiba"}, "unknown analyzer"),
        ({"user_dicts": "a.txt"}, "unknown setting"),
        ({"user_dict": "missing.txt"}, "missing.txt"),
        ({"user_dict": "../output"}, "outside the config folder"),
        ({"stop_words": "../output"}, "outside the config folder"),
        ({"analyzer": "../output"}, "outside the config folder"),
        ({"mode": "search"}, "use index, query or phrase"),
        ({"version": 200}, "upgrade zici"),
    ],
)
def test_wrong_settings_make_no_index(index, settings, reason):
    with pytest.raises(Refused, match=reason):
        index({}, analysis={"tokenizer": {"wrong": {"type": "zici", **settings}}})


def test_the_manuals_index_can_be_made_and_searched(node, index, tmp_path):
    manual = (Path(__file__).parents[3] / "docs/plugins.md").read_text(encoding="utf-8")
    blocks = [block.split("```")[0].split("\n", 1) for block in manual.split("```http\n")[1:]]
    (node.config / "products.dict").write_text("云杉智算盒", encoding="utf-8")
    requests = [(*line.split(), json.loads(body)) for line, body in blocks]
    for method, path, body in requests:
        if method == "PUT":
            node.call(method, path, body)
    documents = [
        {"id": "a", "title": "開放時間", "text": "圖書館九點開門"},
        {"id": "b", "text": "晴"},
    ]
    zici("index", "-", "-o", tmp_path / "i", input="\n".join(map(json.dumps, documents)))
    node.send("POST", "/notes/_bulk?refresh", zici("export", tmp_path / "i", "--bulk"))
    searches = [node.call(*request) for request in requests if request[0] == "GET"]
    assert searches
    for answer in searches:
        assert [hit["_id"] for hit in answer["hits"]["hits"]] == ["a"]
