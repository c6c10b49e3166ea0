"""All the metrics. Any module in `metrics/` is found by itself, and declares its own with `metric`."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, TypeVar

from research.facts import metrics
from research.facts.fact import Fact, Metric, Unit
from research.language.phrases import Phrases

Compute = TypeVar("Compute", bound=Callable[[Any], Iterable[Fact]])
_DECLARED: dict[str, Metric] = {}


def metric(key: str, label: str, unit: Unit, words: str = "", **traits: Any) -> Callable[[Compute], Compute]:
    """Declares a function of a `Query`. It yields the usual reading first, then any other that people also mean,
    and raises NoFactError where it cannot tell. `traits` are the other fields of `Metric`."""

    def declare(compute: Compute) -> Compute:
        _DECLARED[key] = Metric(key, label, unit, words, compute, **traits)
        return compute

    return declare


def all_metrics() -> dict[str, Metric]:
    _import_declarations()
    return _DECLARED


def metric_phrases() -> Phrases[str]:
    """Each phrase means the keys of the metrics that go by it."""
    return _phrases(tuple(all_metrics().values()))


@cache
def _phrases(declared: tuple[Metric, ...]) -> Phrases[str]:
    return Phrases((each.words, each.key) for each in declared)


@cache
def _import_declarations() -> None:
    for module in iter_modules(metrics.__path__):
        import_module(f"{metrics.__name__}.{module.name}")
