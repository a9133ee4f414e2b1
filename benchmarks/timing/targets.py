"""The measurements that have a shape of their own."""

import gc
import itertools
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks.servers import Json, MockOllama, Reply
from benchmarks.timing.interfaces import python
from benchmarks.timing.measure import heading, interleaved, medians, row
from benchmarks.timing.workload import AGENTS, Case, build, check, functions, on, question
from surecall.testing import ScriptedModel, call

COMPARED = ("", "LangChain", "surecall", "Ratio")


class _Script(ScriptedModel):
    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Any:
        return self


def _turn_taker(name: str, folder: Path, turns_per_thread: int) -> Callable[[], None]:
    (folder / name).mkdir()
    agent, parcels = build(name, functions(Case("", result_bytes=360)), folder / name / "threads.db"), itertools.count()

    def turn() -> None:
        parcel = next(parcels)
        check(agent.invoke(question(parcel), on(str(parcel // turns_per_thread)))["messages"][-1].text, parcel)

    return turn


def growing_thread(folder: Path, turns: int) -> None:
    seconds = interleaved({name: _turn_taker(name, folder, turns) for name in AGENTS}, turns)
    heading("One thread in SQLite, turn by turn", *COMPARED)
    row("A turn, among the first 10", medians(seconds, slice(10)))
    row(f"A turn, among the last 20 of {turns}", medians(seconds, slice(-20, None)))
    sizes = {name: sum(f.stat().st_size for f in (folder / name).rglob("*") if f.is_file()) / 1e6 for name in AGENTS}
    row(f"Disk after {turns} turns", sizes, "MB")


def parallel_reads(seconds: float) -> None:
    def read_gauge(number: int) -> str:
        """Read a gauge."""
        time.sleep(seconds)
        return "normal"

    def reading(name: str, count: int) -> Callable[[], None]:
        calls = [call("read_gauge", number=number) | {"id": f"call{number}"} for number in range(1, count + 1)]
        agent = build(name, [read_gauge], model=_Script(steps=[calls, "All is normal."]))

        def run() -> None:
            messages = agent.invoke({"messages": [("user", "Read gauges 1, 2, 3, 4, 5, 6, 7 and 8.")]})["messages"]
            if [message.text for message in messages].count("normal") != count:
                raise RuntimeError(f"{name} did not make {count} reads.")

        return run

    heading(f"Reads of {seconds:g} s each, in one reply", "", "One", "Eight", "Ratio")
    for name in AGENTS:
        reading(name, 1)()  # warms up
        row(name, medians(interleaved({"one": reading(name, 1), "eight": reading(name, 8)}, 1)))


def start(folder: Path, repeats: int) -> None:
    arrivals: list[float] = []
    waits: list[float] = []
    imports: list[float] = []

    def greet(request: Json) -> Reply:
        arrivals.append(time.perf_counter())
        return "Hello."

    def ask() -> None:
        arrivals.clear()
        started = time.perf_counter()
        python("-m", "surecall", "Hello", "--model", "ollama:mock", ollama=server, SURECALL_HOME=str(folder))
        waits.append(arrivals[0] - started)

    def import_langchain() -> None:
        started = time.time()  # the clock that two processes share; the interpreter's exit is left out
        script = "from langchain.agents import create_agent; from langchain_ollama import ChatOllama"
        imports.append(float(python("-c", f"{script}; import time; print(time.time())")) - started)

    with MockOllama(greet) as server:
        interleaved({"langchain": import_langchain, "surecall": ask}, repeats)
    heading("Start", "", "Baseline", "surecall", "Ratio")
    row("To the first request, beside importing LangChain's agent and ChatOllama", medians({"a": imports, "b": waits}))
    runs = {"python": partial(python, "-c", "pass"), "help": partial(python, "-m", "surecall", "--help")}
    row("`--help`, beside Python doing nothing", medians(interleaved(runs, repeats)))


def memory(folder: Path, runs: int) -> None:
    turn, resident = _turn_taker("surecall", folder, turns_per_thread=10), []
    for _ in range(10):
        for _ in range(runs // 10):
            turn()
        gc.collect()
        resident.append(psutil.Process().memory_info().rss / 1e6)
    heading(f"Memory over {runs:,} runs on SQLite", "", "After a tenth", "At the end", "Ratio")
    row("Resident", {"early": resident[0], "late": resident[-1]}, "MB")


def embedded(folder: Path) -> None:
    from huggingface_hub.constants import HF_HUB_CACHE

    from surecall.models.choose import EMBEDDED_DEFAULT

    script = f"from surecall.models import engine; engine.load({EMBEDDED_DEFAULT.removeprefix('local:')!r}, None)"
    load = partial(python, "-c", script, HF_HUB_CACHE=HF_HUB_CACHE)
    load(XDG_CACHE_HOME=str(folder / "untimed"))  # downloads, if need be
    fresh = partial(load, XDG_CACHE_HOME=str(folder / "timed"))
    heading("Loading the embedded model", "", "First start", "Second start", "Ratio")
    row(EMBEDDED_DEFAULT, medians(interleaved({"first": fresh, "second": fresh}, 1)))
