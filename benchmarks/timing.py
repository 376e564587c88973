"""What the benchmarks share: timing side by side, and Markdown tables."""

import math
import time
from collections.abc import Callable, Iterable, Sequence


def seconds(work: Callable[[], object], repeats: int = 3, patience: float = 3.0) -> float:
    """The best wall time of a few runs. Work that takes longer than `patience` runs once."""
    times: list[float] = []
    while len(times) < repeats and (not times or min(times) < patience):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def duration(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def geometric_mean(values: Sequence[float]) -> float:
    return math.exp(sum(map(math.log, values)) / len(values))


def judged(text: str, is_met: bool) -> str:
    return text if is_met else f"**{text} (missed)**"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
