"""Fit the weights with which a guided model's tool is chosen: python -m training.choice

The examples are the single messages of the built-in and the wider tasks, which are model-written and model-labelled.
Each is also paired with the tools of another file, and each order with its own tools less the right one: "no tool".
"""

import json
import os
import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from surecall.calls import ToolSpec
from surecall.evals.format import DeclaredTool
from surecall.evals.matching import compile_pattern
from surecall.evals.tasks import Task, load_tasks
from surecall.evals.tools import as_function
from surecall.models import relevance
from surecall.recovery.choice import NO_TOOL, WEIGHTS, signs_of
from surecall.recovery.paraphrases import likeness_of_options
from surecall.text.requests import odds_of_request
from surecall.tooling.declare import tool

WIDER = Path(__file__).parents[1] / "benchmarks" / "wider"
# More of one of these never counts against a tool.
LIKENESSES = (
    "summary",
    "bare_summary",
    "name",
    "best_part",
    "own_words",
    "name_words",
    "first_word",
    "takes_the_address",
    "parameter_words",
)
FOLDS, STEPS, RATE, PENALTY = 5, 800, 0.1, 1e-3
UNDECLARED_SHARE = 0.9
MADE_UP_SHARE = 0.15  # the weight of a pairing that no task has, since most requests suit the agent that gets them


class Example(NamedTuple):
    text: str
    tools: list[ToolSpec]
    right: set[str]
    weight: float
    domain: str


def right_tools(task: Task) -> set[str]:
    """The write that is asked for, or the reads whose results hold the answer."""
    if task.no_calls:
        return {NO_TOOL}
    if task.writes:
        return {name for name, _ in task.writes}
    patterns = [compile_pattern(pattern) for pattern in task.answer if not pattern.startswith("<")]
    if len(patterns) < len(task.answer):
        return set()
    reads = [one for one in task.tools if isinstance(one, DeclaredTool) and not one.writes]
    gives = {one.name: str([one.returns, *(result.returns for result in one.results)]).casefold() for one in reads}
    return {name for name, text in gives.items() if any(re.search(pattern, text) for pattern in patterns)}


def examples() -> Iterator[Example]:
    tasks = [task for task in [*load_tasks(), *load_tasks(WIDER)] if len(task.say) == 1 and len(task.tools) < 20]
    domains = {task.tools[0].name: task.tools for task in tasks}
    specs = {
        name: [tool(as_function(one, []), writes=one.writes).spec for one in tools if isinstance(one, DeclaredTool)]
        for name, tools in domains.items()
    }
    chance = random.Random(0)
    for task in tasks:
        text, domain, right = task.say[0], task.tools[0].name, right_tools(task)
        other = specs[chance.choice([name for name in specs if name != domain])]
        if right:
            yield Example(text, specs[domain], right, 1, domain)
            few = [spec for spec in specs[domain] if spec.name in right or chance.random() < 1 / 3] or specs[domain]
            yield Example(text, undeclared(few), right, UNDECLARED_SHARE, domain)
        yield Example(text, undeclared(other[: chance.randint(1, 4)]), {NO_TOOL}, MADE_UP_SHARE, domain)
        if task.writes:
            rest = [spec for spec in specs[domain] if spec.name not in right]
            yield Example(text, rest, {NO_TOOL}, MADE_UP_SHARE, domain)
            yield Example(text, other, {NO_TOOL}, MADE_UP_SHARE, domain)


def undeclared(tools: list[ToolSpec]) -> list[ToolSpec]:
    return [replace(spec, writes=None) for spec in tools]


def fitted(
    signs: np.ndarray, offered: np.ndarray, right: np.ndarray, weight: np.ndarray, least: np.ndarray
) -> np.ndarray:
    """A softmax over each example's tools, by Adam."""
    weights, mean, spread = (np.zeros(signs.shape[-1]) for _ in range(3))
    for _ in range(STEPS):
        odds = np.exp(signs @ weights) * offered
        wanted = odds * right / (odds * right).sum(1, keepdims=True)
        error = (odds / odds.sum(1, keepdims=True) - wanted) * weight[:, None]
        slope = np.einsum("et,ets->s", error, signs) / weight.sum() + PENALTY * weights
        mean, spread = 0.9 * mean + 0.1 * slope, 0.99 * spread + 0.01 * slope**2
        weights = np.maximum(weights - RATE * mean / (np.sqrt(spread) + 1e-8), least)
    return weights


def fit_and_measure(data: list[Example], label: str) -> dict[str, float]:
    rows = [
        signs_of(example.text, example.tools, relevance.closeness, odds_of_request(example.text)) for example in data
    ]
    names = sorted({sign for row in rows for own in row.values() for sign in own})
    signs = np.zeros((len(rows), max(map(len, rows)), len(names)))
    offered, right = np.zeros(signs.shape[:2]), np.zeros(signs.shape[:2])
    for at, (row, example) in enumerate(zip(rows, data, strict=True)):
        for place, (name, own) in enumerate(row.items()):
            signs[at, place] = [own.get(sign, 0) for sign in names]
            offered[at, place], right[at, place] = 1, name in example.right
    weight, domains = np.array([example.weight for example in data]), sorted({example.domain for example in data})
    least = np.array([0 if sign in LIKENESSES else -np.inf for sign in names])
    folds, hits = np.array([domains.index(example.domain) % FOLDS for example in data]), np.zeros(len(data))
    for fold in range(FOLDS):
        seen = folds != fold
        odds = np.exp(signs @ fitted(signs[seen], offered[seen], right[seen], weight[seen], least)) * offered
        hits[~seen] = right[np.arange(len(data)), odds.argmax(1)][~seen]
    for kind, chosen in (("tasks", weight == 1), ("made-up pairings", weight == MADE_UP_SHARE)):
        print(f"{label}: {hits[chosen].sum():.0f} of {chosen.sum()} {kind} right, each in a domain left out")
    return dict(zip(names, fitted(signs, offered, right, weight, least).round(3).tolist(), strict=True))


def least_likeness() -> dict[str, float]:
    """From which an option counts as named: what best parts the option that a write wants from the other tools'."""
    named, unnamed, by_chance = [], [], []
    for task in [*load_tasks(), *load_tasks(WIDER)]:
        wanted = {str(value) for _, args in task.writes for value in args.values()}
        declared = [one for one in task.tools if isinstance(one, DeclaredTool) and len(task.tools) < 20]
        for options in (p.enum for one in declared for p in one.parameters.values() if p.enum and task.writes):
            likeness = likeness_of_options(" ".join(task.say), options, relevance.closeness)
            if right := wanted.intersection(options):
                named += [likeness[options.index(option)] for option in right]
            else:
                unnamed.append(max(likeness))
                by_chance.append(1 / len(options))
    # A model's guess at an option that nobody named is the closest one only by chance.
    return {"least": _bar(named, unnamed, [1] * len(unnamed)), "least_if_guessed": _bar(named, unnamed, by_chance)}


def _bar(named: list[float], unnamed: list[float], weights: list[float]) -> float:
    wrongly = {at: np.greater_equal(unnamed, at) @ np.array(weights) for at in sorted(named)}
    least = min(wrongly, key=lambda at: np.mean(np.less(named, at)) + wrongly[at] / len(unnamed))
    found = sum(np.greater_equal(named, least))
    print(f"options: {found} of {len(named)} found, {wrongly[least]:.0f} of {len(unnamed)} wrongly")
    return round(least - 0.001, 3)


def main() -> None:
    data = list(examples())
    os.environ.pop("SURECALL_ENCODER", None)
    weights = {"meaning": fit_and_measure(data, "with the encoder"), "options": least_likeness()}
    os.environ["SURECALL_ENCODER"] = "off"
    weights["spelling"] = fit_and_measure(data, "by spelling")
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
