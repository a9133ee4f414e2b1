"""What the framework itself costs, beside LangChain's create_agent in the same run, as Markdown tables.

python -m benchmarks.speed [PART...]
"""

import argparse
import re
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
        Case(f"{5 * tools:,} tools", tools=5 * tools),
        Case("Three middlewares", middleware=True),
        Case(f"Turn {turns}", turns=turns),
        Case(f"Turn {10 * turns:,}", turns=10 * turns),
        Case(f"A result of {size / 1e6:g} MB", result_bytes=size),
        Case(f"{size / 1e6:g} MB of numeric rows", result_bytes=size, is_numeric=True),
        Case(f"An answer of {size // 500:,} characters", answer_characters=size // 500),
        Case(f"{many} conversations at once, all told", conversations=many),
    ]


def matrix(interface: str, chosen: list[Case], repeats: int, folder: Path) -> None:
    with getattr(interfaces, interface)(folder, chosen) as prepare:
        heading(f"One turn through `{'langgraph dev' if interface == 'dev' else interface}`", *targets.COMPARED)
        for case in chosen:
            rounds = {name: prepare(case, name) for name in AGENTS}
            is_heavy = case.turns > 1000 or case.result_bytes > 1e6 or case.conversations > 1 or case.answer_characters
            row(case.label, medians(interleaved(rounds, max(1, repeats // 5) if is_heavy else repeats)))


def parts(scale: float, only: str = "") -> dict[str, Callable[[Path], None]]:
    def chosen(conversations: int) -> list[Case]:
        return [case for case in cases(scale, conversations) if re.search(only, case.label)]

    def scaled(full: int) -> int:
        return max(1, round(scale * full))

    # The command takes no middleware, and 100 processes would only time the swap.
    for_the_command = [case for case in chosen(4) if not (case.middleware or case.answer_characters)]
    for_the_api = [case for case in chosen(50) if case.turns == 1 and not (case.middleware or case.answer_characters)]
    return {
        "thread": partial(targets.growing_thread, turns=scaled(200)),
        **{name: partial(matrix, name, chosen(100), scaled(15)) for name in ("invoke", "ainvoke", "stream", "dev")},
        "command": partial(matrix, "command", for_the_command, scaled(3)),
        "api": partial(matrix, "api", for_the_api, scaled(15)),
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
    parser.add_argument("--only", default="", metavar="PATTERN", help="take the cases with this in their label")
    args = parser.parse_args(argv)
    if unknown := set(args.parts) - set(known):
        parser.error(f"there is no part {min(unknown)!r}; choose from {', '.join(known)}")
    for name in args.parts or [name for name in known if name not in ON_REQUEST]:
        with tempfile.TemporaryDirectory() as folder:
            parts(args.scale, args.only)[name](Path(folder))


if __name__ == "__main__":
    main()
