import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from driver import BenchError, chart, process, report
from driver.engines import Setup
from driver.rounds import alternate
from driver.rows import Measure, Row, Series, fastest, figure

OURS, THEIRS = Series("zici", [1, 2, 4]), Series("a <peer>", [8, 12, 12])
BUILD = Row("Build", "s", OURS, THEIRS, must=5, goal=10)


def test_engines_take_turns_and_one_with_fewer_rounds_sits_out() -> None:
    order: list[str] = []
    setups = [Setup("zici", "z"), Setup("tantivy", "t"), Setup("Lucene", "l")]
    alternate(setups, {"zici": 3, "tantivy": 2, "Lucene": 1}, lambda s: order.append(s.analyzer))
    assert "".join(order) == "ztl" + "tz" + "z"


def test_ratios_pair_the_figures_of_one_round() -> None:
    assert (BUILD.ratios, BUILD.ratio) == ([8, 6, 3], 6)
    assert Row("", "s", OURS, Series("", [8])).ratios == [8, 4, 2]


def test_targets_are_floors_for_speed_and_ceilings_for_cost() -> None:
    assert (BUILD.reaches(6), BUILD.reaches(6.1), BUILD.reaches(None)) == (True, False, None)
    rate = Row("", "MB/s", THEIRS, OURS, Measure.THROUGHPUT)
    assert (rate.reaches(6), rate.reaches(6.1)) == (True, False)
    size = Row("", "MB", Series("", [90]), Series("", [100]), Measure.COST)
    assert (size.reaches(1), size.reaches(0.8)) == (True, False)


def test_a_ceiling_holds_for_every_round() -> None:
    peak = Row("", "MB", OURS)
    assert (peak.reaches(4), peak.reaches(3)) == (True, False)


def test_the_faster_peer_is_the_one_to_beat() -> None:
    assert fastest("s", THEIRS, OURS) == Series("zici", [1, 2, 4], "a <peer>: 12 s")


def test_figures_keep_three_digits() -> None:
    values = [0, 0.01234, 1.5, 99.96, 1574.2]
    assert list(map(figure, values)) == ["0", "0.0123", "1.50", "100", "1,574"]


def test_reports_give_raw_figures_spread_and_verdicts() -> None:
    line = "| Build | 2 s | a <peer>: 12 s | **6×** (3–8) | ≥ 5× met | ≥ 10× **missed** |"
    assert line in report.markdown({}, [BUILD]).splitlines()
    [row] = json.loads(report.as_json({}, [BUILD]))["rows"]
    assert row["theirs"]["values"] == [8, 12, 12]
    assert (row["must_reached"], row["goal_reached"]) == (True, False)


def test_bars_are_as_long_as_their_ratios() -> None:
    slower = Row("", "s", Series("", [2]), Series("", [1]))
    picture = ElementTree.fromstring(chart.svg([BUILD, slower], "R&D"))
    widths = [float(bar.attrib["width"]) for bar in picture.findall("{*}rect")]
    unit = widths[0] / 6
    assert widths[1:] == pytest.approx([unit, unit / 2, unit], abs=0.1)  # drawn to 0.1 px


def test_a_failing_program_stops_the_run_with_its_message(tmp_path: Path) -> None:
    with pytest.raises(BenchError, match="status 1:\n42"):
        process.run([sys.executable, "-c", "exit(str(6 * 7))"], tmp_path)
