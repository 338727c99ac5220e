"""Takes turns among the engines, so that a slow minute on the machine falls on all of them."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from .engines import Engine, Setup

T = TypeVar("T")


def alternate(
    setups: Sequence[Setup], rounds: Mapping[Engine, int], measure: Callable[[Setup], T]
) -> dict[Setup, list[T]]:
    """Measures each setup once a round, in reverse order every other round.

    An engine with fewer rounds sits out the later ones.
    """
    results: dict[Setup, list[T]] = {setup: [] for setup in setups}
    for number in range(max(rounds[setup.engine] for setup in setups)):
        for setup in reversed(setups) if number % 2 else setups:
            if number < rounds[setup.engine]:
                results[setup].append(measure(setup))
    return results
