"""Writes the rows as Markdown and as JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from .rows import Row, Series, figure

COLUMNS = ["Work", "zici", "Against", "Ratio (range)", "Must", "Goal"]


def markdown(about: Mapping[str, str], rows: Sequence[Row]) -> str:
    table = [COLUMNS, ["---"] * len(COLUMNS), *map(_cells, rows)]
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in table]
    lines += ["", *(f"- {name}: {value}" for name, value in about.items())]
    return "\n".join(lines) + "\n"


def as_json(about: Mapping[str, str], rows: Sequence[Row]) -> str:
    records = [
        {
            **asdict(row),
            "measure": row.measure.value if row.theirs else None,
            "ratios": row.ratios,
            "ratio": row.ratio,
            "must_reached": row.reaches(row.must),
            "goal_reached": row.reaches(row.goal),
        }
        for row in rows
    ]
    return json.dumps({"about": about, "rows": records}, ensure_ascii=False, indent=1) + "\n"


def _cells(row: Row) -> list[str]:
    return [
        row.work,
        _raw(row.ours, row.unit, with_range=row.theirs is None),
        f"{row.theirs.label}: {_raw(row.theirs, row.unit)}" if row.theirs else "",
        f"**{figure(row.ratio)}×**{_range(row.ratios)}" if row.ratio is not None else "",
        _target(row, row.must),
        _target(row, row.goal),
    ]


def _raw(series: Series, unit: str, with_range: bool = False) -> str:
    text = f"{figure(series.median)} {unit}{_range(series.values) if with_range else ''}"
    return f"{text} ({series.note})" if series.note else text


def _range(values: Sequence[float]) -> str:
    return f" ({figure(min(values))}–{figure(max(values))})" if len(values) > 1 else ""


def _target(row: Row, target: float | None) -> str:
    if target is None:
        return ""
    bound = f"{'≤' if row.lower_is_better else '≥'} {target:.3g}"
    return f"{bound}{'×' if row.theirs else ''} {'met' if row.reaches(target) else '**missed**'}"
