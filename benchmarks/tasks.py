"""Run surecall and its peers on the same tasks and model, and print a Markdown table.

python -m benchmarks.tasks --set tuning --model ollama:smol-tools
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import httpx

from benchmarks.ablations import ABLATIONS, Ablation
from benchmarks.peers import PEERS
from benchmarks.recorder import Exchange, Recorder, ollama_url
from surecall import Model, ModelError
from surecall.calls import show_call
from surecall.evals import Row, Task, load_tasks, summarize
from surecall.evals.format import DeclaredTool
from surecall.evals.run import graded, run_task
from surecall.evals.tasks import BUILTIN, select
from surecall.evals.tools import Executed, as_function
from surecall.text.inert import inert, one_line

HERE = Path(__file__).parent
SETS = {"tuning": BUILTIN, "wider": HERE / "wider", "details": HERE / "details.yaml", "held-out": HERE / "held_out"}
AGENTS = ("surecall", *PEERS)
MAX_TURNS = 10  # surecall's default

Attempt = Callable[[Task], Row]


class Measured(Row):
    replayed: int  # requests answered from a recording, and timed as when they were recorded
    uncounted: int  # requests that the agent cut short, for which Ollama gives no prompt tokens
    exchanges: list[dict[str, Any]]


def surecall_attempt(label: str, model: Model, ablation: Ablation) -> Attempt:
    if ablation.guided is not None:
        model = replace(model, guided=ablation.guided)

    def attempt(task: Task) -> Row:
        with patch.dict(os.environ, {} if ablation.has_encoder else {"SURECALL_ENCODER": "off"}):
            return run_task(model, task, label=label, max_turns=MAX_TURNS, checks=ablation.checks)[0]

    return attempt


def peer_attempt(name: str, url: str, model: str) -> Attempt:
    def attempt(task: Task) -> Row:
        log: list[Executed] = []
        lines: list[str] = []
        tools = [as_function(tool, log) for tool in task.tools if isinstance(tool, DeclaredTool)]
        say = PEERS[name](url, model, tools, task.system_prompt)
        ending: str | Exception = ""
        start = time.perf_counter()
        for text in task.say:
            before = len(log)
            try:
                ending = say(text)
            except Exception as error:
                ending = error
            lines += [f"user: {text}", *(f"call: {show_call(call.name, call.args, None)}" for call in log[before:])]
            if isinstance(ending, Exception):
                break
            lines.append(f"agent: {ending}")
        seconds = time.perf_counter() - start
        return {**graded(name, task, log, lines, ending), "seconds": seconds}

    return attempt


def measured(row: Row, exchanges: list[Exchange]) -> Measured:
    """The row with its usage as the proxy saw it, so that every agent is counted alike."""
    tokens = [exchange.reply.tokens() for exchange in exchanges]
    result = Measured(
        **row,
        replayed=sum(exchange.replayed for exchange in exchanges),
        uncounted=sum(prompt is None for prompt, _ in tokens),
        exchanges=[{"last": (e.request.get("messages") or [None])[-1], "reply": e.reply.text()} for e in exchanges],
    )
    if exchanges:
        result["requests"] = len(exchanges)
        result["input_tokens"] = sum(prompt or 0 for prompt, _ in tokens)
        result["output_tokens"] = sum(output for _, output in tokens)
        result["seconds"] += sum(exchange.reply.seconds for exchange in exchanges if exchange.replayed)
    return result


def table(rows: list[Measured]) -> str:
    lines = [
        "| Agent | Tasks done | 95% interval | Chains | Wrong writes | Requests | Prompt tokens | Output tokens "
        "| Seconds per task done |",
        "|---" * 9 + "|",
    ]
    for total in summarize(rows):
        own = [row for row in rows if row["model"] == total["model"]]
        chains = [row["done"] for row in own if row["kind"] == "chain"]
        cells = [
            total["model"],
            f"{total['done']}/{total['tasks']}",
            f"{total['low']:.0%} to {total['high']:.0%}",
            f"{sum(chains)}/{len(chains)}",
            total["wrong_writes"],
            total["requests"],
            f"{'at least ' if any(row['uncounted'] for row in own) else ''}{total['input_tokens']:,}",
            f"{total['output_tokens']:,}",
            f"{total['seconds'] / total['done']:.1f}" if total["done"] else "none done",
        ]
        lines.append(f"| {' | '.join(map(str, cells))} |")
    if replayed := sum(row["replayed"] for row in rows):
        lines += ["", f"{replayed} requests were replayed, and are timed as when they were recorded."]
    return "\n".join(lines)


def attempts(args: argparse.Namespace, url: str) -> Iterator[Attempt]:
    model = Model(args.model, thinking=args.thinking, guided=args.guided)
    if model.provider == "ollama":
        model = replace(model, url=url)
    for name in args.agents:
        yield surecall_attempt(name, model, Ablation()) if name == "surecall" else peer_attempt(name, url, model.id)
    for name in () if args.ablate is None else args.ablate or ABLATIONS:
        yield surecall_attempt(f"surecall without {name}", model, ABLATIONS[name])


def report(row: Measured, args: argparse.Namespace) -> None:
    if args.log:
        with args.log.open("a", encoding="utf-8") as log:
            print(json.dumps({"on": args.model, **row}, ensure_ascii=False), file=log)
    if args.verbose and not row["done"]:
        lines = [f"  {one_line(line)}" for line in row["transcript"].splitlines() if line.strip()]
        heading = f"{row['model']}, {row['task']} ({row['kind']}): {row['fault']}"
        print(inert("\n".join([heading, *lines])), file=sys.stderr, flush=True)


def check(args: argparse.Namespace, tasks: list[Task], recorder: Recorder) -> None:
    """Refuse a run whose failures would not be the agents' own."""
    model, peers = Model(args.model), set(args.agents) - {"surecall"}
    if unknown := peers - set(PEERS):
        raise ValueError(f"Unknown agent {min(unknown)!r}. Choose from {', '.join(AGENTS)}.")
    if peers and not all(isinstance(tool, DeclaredTool) for task in tasks for tool in task.tools):
        raise ValueError("The peers run only tools that are declared in the YAML file.")
    if model.provider != "ollama":
        if peers or args.record:
            raise ValueError("The peers and --record need an ollama: model. Name only the agent surecall.")
        return
    try:
        recorder.client.post("/api/show", json={"model": model.id}).raise_for_status()
    except httpx.HTTPError as error:
        raise ModelError(f"Ollama at {recorder.client.base_url} does not serve {model.id}: {error}") from None


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("agents", nargs="*", default=AGENTS, help=f"default: {' '.join(AGENTS)}")
    parser.add_argument("--set", default="tuning", help="tuning, wider, details, held-out, or a YAML file or folder")
    parser.add_argument("--model", default="ollama:smol-tools")
    for setting in ("thinking", "guided"):
        parser.add_argument(f"--{setting}", action=argparse.BooleanOptionalAction, help="a setting of surecall's model")
    parser.add_argument("--kind", help="take only this kind of task")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth task")
    parser.add_argument("--log", type=Path, help="append a JSON line for each task, with its transcript")
    parser.add_argument("--json", type=Path, help="save the summary and rows, without the tasks' text")
    parser.add_argument("--record", type=Path, metavar="DIR", help="keep the model's replies here, and replay them")
    parser.add_argument("--ablate", nargs="*", choices=ABLATIONS, metavar="PART", help="also run without each part")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each failure")
    return parser


def main(argv: list[str] | None = None) -> None:
    args = parser().parse_args(argv)
    rows: list[Measured] = []
    with Recorder(ollama_url(), args.record) as recorder:
        try:
            tasks = select(load_tasks(SETS.get(args.set, args.set)), args.kind, args.every)
            check(args, tasks, recorder)
        except (ValueError, ModelError) as error:
            sys.exit(f"Error: {error}")
        try:
            for attempt in list(attempts(args, recorder.url)):
                for task in tasks:
                    rows.append(measured(attempt(task), recorder.take()))
                    report(rows[-1], args)
        finally:  # a run that is cut short still shows what it measured
            print(table(rows))
    if args.json:
        figures = [{k: v for k, v in row.items() if k not in ("reply", "transcript", "exchanges")} for row in rows]
        saved = {"model": args.model, "set": args.set, "summary": summarize(rows), "rows": figures}
        args.json.write_text(json.dumps(saved, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
