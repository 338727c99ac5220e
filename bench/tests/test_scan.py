import random
import re
from functools import partial

import pytest

from driver.corpus import Document
from driver.folding import fold
from driver.groups.exact import differences, substrings
from driver.scan import Scan

FOLD = partial(fold, simplified={ord("顯"): "显"})


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        (" ＧＰＵ 顯卡\n", "gpu显卡"),
        ("显\u200b\u00ad\ufe0f卡", "显卡"),
        ("显\u3000\r\n 卡", "显卡"),
        ("显\n\n卡", "显 卡"),
        ("显\t卡", "显 卡"),
        ("C++ \n 17", "c++ 17"),
        ("ΟΔΟΣ", "οδοσ"),
        ("Cafe\u0301•O’Ré (￣≠○)", "cafe·o're (￣≠〇)"),
    ],
)
def test_text_folds_as_the_manual_says(text: str, folded: str) -> None:
    assert FOLD(text) == folded


def test_a_match_stays_inside_one_title_or_text() -> None:
    scan = Scan([Document("a", "北京", "城市顯卡"), Document("b", "", "北京城，北京城")], FOLD)
    assert scan.find("北京") == {"a", "b"}
    assert scan.find("北京城") == {"b"}
    assert scan.find("显 卡") == {"a"}
    assert scan.find("卡北") == scan.find(" ") == set()


def test_missed_added_and_repeated_hits_are_all_faults() -> None:
    found = differences(["a", "a", "x"], folded={"a", "b"}, raw={"a", "c"})
    assert found == [["b"], ["a", "x"], ["c"]]


def test_substrings_cover_rare_kinds_of_character_and_every_length() -> None:
    text = "".join("字" * 500 + rare for rare in ("，", "4", "k", "字" * 20))
    found = substrings([Document("a", "", text)], random.Random(1), 400)
    assert all(piece in text for piece in found)
    assert {len(piece) for piece in found} == set(range(1, 13))
    assert all(len(re.findall(rare, "".join(found))) > 80 for rare in "，4k")
