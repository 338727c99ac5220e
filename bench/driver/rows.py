"""A row of the report: raw figures, their ratios, and the targets that they meet."""

import statistics
from dataclasses import dataclass
from enum import Enum


@dataclass(frozen=True)
class Series:
    """One engine's figure in each round."""

    label: str
    values: list[float]
    note: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.values)


class Measure(Enum):
    """How zici's figure is set against the other."""

    SPEED_UP = "their time / ours, higher is better"
    THROUGHPUT = "our rate / theirs, higher is better"
    COST = "our cost / theirs, lower is better"


@dataclass(frozen=True)
class Row:
    """With nothing to compare, `must` and `goal` are ceilings on zici's own worst figure."""

    work: str
    unit: str
    ours: Series
    theirs: Series | None = None
    measure: Measure = Measure.SPEED_UP
    must: float | None = None
    goal: float | None = None
    charted: bool = False

    @property
    def ratios(self) -> list[float]:
        """One for each round. A side that sat a round out is represented by its last figure."""
        if self.theirs is None:
            return []
        ours, theirs = self.ours.values, self.theirs.values
        pairs = [
            (ours[min(n, len(ours) - 1)], theirs[min(n, len(theirs) - 1)])
            for n in range(max(len(ours), len(theirs)))
        ]
        return [b / a if self.measure is Measure.SPEED_UP else a / b for a, b in pairs]

    @property
    def ratio(self) -> float | None:
        return statistics.median(self.ratios) if self.theirs else None

    @property
    def lower_is_better(self) -> bool:
        return self.theirs is None or self.measure is Measure.COST

    def reaches(self, target: float | None) -> bool | None:
        if target is None:
            return None
        figure = max(self.ours.values) if self.ratio is None else self.ratio
        return figure <= target if self.lower_is_better else figure >= target


def fastest(unit: str, *timings: Series) -> Series:
    """The peer to beat. The others stay on record in its note."""
    best, *others = sorted(timings, key=lambda series: series.median)
    notes = [best.note, *(f"{other.label}: {figure(other.median)} {unit}" for other in others)]
    return Series(best.label, best.values, "; ".join(filter(None, notes)))


def figure(value: float) -> str:
    """Three significant digits, or a whole number."""
    if value >= 99.95 or value == int(value):
        return f"{value:,.0f}"
    return f"{value:#.3g}"
