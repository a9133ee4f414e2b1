"""What the framework itself costs, beside LangChain's create_agent in the same run, as Markdown tables.

python -m benchmarks.speed [PART...]
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.timing import interfaces, targets
from benchmarks.timing.measure import heading, interleaved, medians, row
from benchmarks.timing.workload import AGENTS, Case

ON_REQUEST = ("memory", "embedded")  # minutes each, and the second needs the model


def cases(scale: float, conversations: int) -> list[Case]:
    """The smallest case, then each dimension grown on its own."""
    tools, turns, size, many = (max(2, round(scale * full)) for full in (200, 200, 10_000_000, conversations))
    return [
        Case("1 tool, turn 1, a result of 100 bytes"),
        Case(f"{tools} tools", tools=tools),
        Case(f"Turn {turns}", turns=turns),
        Case(f"Turn {10 * turns:,}", turns=10 * turns),
        Case(f"A result of {size / 1e6:g} MB", result_bytes=size),
        Case(f"{many} conversations at once, all told", conversations=many),
    ]


def matrix(interface: str, chosen: list[Case], repeats: int, folder: Path) -> None:
    with getattr(interfaces, interface)(folder, chosen) as prepare:
        heading(f"One turn through `{'langgraph dev' if interface == 'dev' else interface}`", *targets.COMPARED)
        for case in chosen:
            rounds = {name: prepare(case, name) for name in AGENTS}
            is_heavy = case.turns > 1000 or case.result_bytes > 1e6 or case.conversations > 1
            row(case.label, medians(interleaved(rounds, max(1, repeats // 5) if is_heavy else repeats)))


def parts(scale: float) -> dict[str, Callable[[Path], None]]:
    def scaled(full: int) -> int:
        return max(1, round(scale * full))

    return {
        "thread": partial(targets.growing_thread, turns=scaled(200)),
        **{name: partial(matrix, name, cases(scale, 100), scaled(15)) for name in ("invoke", "ainvoke", "stream")},
        "dev": partial(matrix, "dev", cases(scale, 100), scaled(2)),
        "command": partial(matrix, "command", cases(scale, 4), scaled(3)),  # 100 processes would only time the swap
        "reads": lambda folder: targets.parallel_reads(seconds=scale),
        "start": partial(targets.start, repeats=scaled(5)),
        "memory": partial(targets.memory, runs=10 * scaled(1000)),
        "embedded": targets.embedded,
    }


def main(argv: list[str] | None = None) -> None:
    known = list(parts(1))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(known)}; default: all but {' and '.join(ON_REQUEST)}")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size and count; 0.01 is a smoke test")
    args = parser.parse_args(argv)
    if unknown := set(args.parts) - set(known):
        parser.error(f"there is no part {min(unknown)!r}; choose from {', '.join(known)}")
    for name in args.parts or [name for name in known if name not in ON_REQUEST]:
        with tempfile.TemporaryDirectory() as folder:
            parts(args.scale)[name](Path(folder))


if __name__ == "__main__":
    main()
