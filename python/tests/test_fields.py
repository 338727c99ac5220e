import datetime
import json
import pickle
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

import zici

FIELDS = ["日期:date", "来源", "价格:number", "标签", "作者.姓名"]
SHOP: list[dict[str, Any]] = [
    {"编号": 1, "标题": "固态", "正文": "固态电池", "日期": "2024年3月5日", "价格": "1,299"},
    {"编号": 2, "正文": "电池回收", "日期": "2024/12/31", "来源": "甲", "价格": 89.5},
    {"编号": 3, "正文": "电池涨价", "来源": "甲", "标签": ["锂", "钠"], "作者": {"姓名": "乙"}},
    {"编号": 4, "正文": "明天下雪", "日期": 20231231, "来源": True, "价格": None},
]


def ids(hits: zici.Hits) -> list[str]:
    return [hit["id"] for hit in hits]


@pytest.mark.parametrize("options", [{"fields": FIELDS}, {"all_fields": True}])
def test_dicts_are_read_as_a_file_of_them_is(options: Any) -> None:
    Path("shop.jsonl").write_text("\n".join(map(json.dumps, SHOP)))
    of_file = zici.Index.build("file", "shop.jsonl", no_rest=True, **options)
    of_dicts = zici.Index.build("dicts", iter(SHOP), **options)
    assert of_dicts.stats()["fields"] == of_file.stats()["fields"]
    assert [of_dicts.get(id) for id in "1234"] == [of_file.get(id) for id in "1234"]
    assert of_dicts.get(1) == {
        "id": "1",
        "title": "固态",
        "url": "",
        "text": "固态电池",
        "fields": {"日期": "2024-03-05", "价格": 1299},
    }


def test_search_takes_the_options_of_the_command_line() -> None:
    index = zici.Index.build("index", SHOP, fields=FIELDS)
    hits = index.search("电池", filter="日期=2024", sort="价格", facet=["来源"], total=True, k=1)
    assert (ids(hits), hits.total) == (["2"], 2)
    assert hits.facets == {"来源": [{"value": "甲", "count": 1}]}
    assert hits[0]["matches"] == [(0, 2)]
    assert pickle.loads(pickle.dumps(hits)).total == 2
    assert ids(index.search("", filter={"来源": [True, None]})) == ["1", "4"]
    batch = index.search_batch(["电池", "下雪"], filter=["来源!=甲"], total=True, offset=1)
    assert [(ids(hits), hits.total) for hits in batch] == [([], 1), ([], 1)]

    plain, weighted = index.search("固态"), index.search("固态", title_weight=0, explain=True)
    assert weighted[0]["score"] < plain[0]["score"]
    assert (plain.total, plain.explanation) == (None, None)
    assert weighted.explanation is not None
    assert weighted.explanation["analyzer"] == "hybrid"
    with pytest.raises(ValueError, match="the index has 日期:date"):
        index.search("电池", sort="时间")
    with pytest.raises(TypeError, match="'filters' is not a search option"):
        index.search("电池", filters="来源=甲")  # type: ignore[call-arg]


def test_add_keeps_the_fields_and_names_a_bad_value() -> None:
    index = zici.Index.build("index", SHOP, fields=FIELDS)
    summary = index.add([SHOP[0], SHOP[1] | {"价格": 5}])
    assert (summary["unchanged"], summary["replaced"]) == (1, 1)
    with pytest.warns(zici.InputWarning, match='documents:1: 价格: "面议"'):
        index.add(
            [SHOP[0], {"id": " 5", "text": "电池", "价格": "面议", "量": 3}], fields="量:number"
        )
    assert index.search("", filter="量>0")[0]["id"] == " 5"
    assert ids(index.search("", filter="价格>0", sort="价格")) == ["2", "1"]


def test_a_data_frame_keeps_its_dates_and_gaps() -> None:
    frame = pd.DataFrame(
        {
            "id": ["a", "b"],
            "content": ["电池", "电池"],
            "day": pd.to_datetime(["2024-03-05 10:00", None]),
            "code": [100080, None],
            "vector": [b"", b""],
        }
    )
    index = zici.Index.build("index", frame, fields=["day:date", "code"])
    fields = [hit["fields"] for hit in index.search("电池")]
    assert fields == [{"day": "2024-03-05T10:00:00", "code": "100080"}, {}]
    assert ids(index.search("", filter={"day": datetime.date(2024, 3, 5)})) == ["a"]
