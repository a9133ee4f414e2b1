"""Timing things in turn, and printing tables."""

import statistics
import time
from collections.abc import Callable, Mapping


def interleaved(actions: Mapping[str, Callable[[], object]], repeats: int) -> dict[str, list[float]]:
    """The seconds that each action took. They take turns, so that a noisy machine slows all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in actions}
    for _ in range(repeats):
        for name, action in actions.items():
            start = time.perf_counter()
            action()
            seconds[name].append(time.perf_counter() - start)
    return seconds


def medians(seconds: Mapping[str, list[float]], part: slice = slice(None)) -> dict[str, float]:
    """In milliseconds."""
    return {name: 1000 * statistics.median(samples[part]) for name, samples in seconds.items()}


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|", flush=True)


def row(label: str, figures: Mapping[str, float], unit: str = "ms") -> None:
    """Two figures, and the second as a multiple of the first."""
    first, second = figures.values()
    print(f"| {label} | {first:,.1f} {unit} | {second:,.1f} {unit} | {second / first:#.3g} |", flush=True)
