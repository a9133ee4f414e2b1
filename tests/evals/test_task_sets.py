"""Every shipped task can be passed, and only by using the tools. Failures name a task's number, never its text."""

import json
from collections import Counter

import pytest

from benchmarks.tasks import SETS
from surecall.evals import load_tasks
from surecall.evals.matching import compile_pattern, loose, plain
from surecall.evals.score import find_fault
from surecall.evals.tools import Executed, as_function


@pytest.fixture(scope="module")
def halves():
    return [load_tasks(SETS[name]) for name in ("tuning", "held-out")]


@pytest.fixture
def tasks(halves):
    return [task for half in halves for task in half]


def spellings(wanted):
    wanted = wanted["contains"] if isinstance(wanted, dict) else wanted
    return wanted if isinstance(wanted, list) else [wanted]


def is_known(wanted, text):
    return any(loose(spelling).replace(".", ",") in loose(text).replace(".", ",") for spelling in spellings(wanted))


def discoveries(task):
    """What is known after 0, 1, 2 and 3 rounds of every read whose arguments have been seen."""
    known = [" ".join(task.say)]
    for _ in range(3):
        found = [
            result.returns
            for tool in task.tools
            for result in (tool.results if tool.parameters else [tool])
            if not tool.writes and all(is_known(value, known[-1]) for value in getattr(result, "when", {}).values())
        ]
        known.append(known[0] + " " + json.dumps(found, ensure_ascii=False))
    return known


def rounds_needed(task):
    """The rounds of calls after which the task can be passed; None when it never can."""
    tools = {tool.name: tool for tool in task.tools}
    values = [v for name, args in task.writes for key, v in args.items() if not tools[name].parameters[key].enum]
    receipts = json.dumps([tools[name].returns for name, _ in task.writes])
    for rounds, text in enumerate(discoveries(task)):
        answered = all(compile_pattern(pattern).search(plain(text + receipts)) for pattern in task.answer)
        if answered and all(is_known(value, text) for value in values):
            return rounds + bool(task.writes)
    return None


def test_the_halves_are_alike_and_share_no_tool(halves):
    shapes = [
        Counter((t.kind, len(t.tools), len(t.writes), len(t.say), rounds_needed(t) == 3) for t in h) for h in halves
    ]
    assert shapes[0] == shapes[1]
    assert len(halves[0]) >= 48
    assert max(len(task.tools) for task in halves[0]) == 30
    tuning, held_out = ({tool.name for task in half for tool in task.tools} for half in halves)
    assert len(tuning & held_out) == 0


@pytest.mark.parametrize(("name", "count"), [("wider", 266), ("details", 16)])
def test_the_other_sets_load(name, count):
    assert len(load_tasks(SETS[name])) == count


def test_answers_and_writes_follow_from_the_tools_and_not_from_the_question(tasks):
    allowed = {"single": {1}, "parallel": {1}, "action": {1}, "memory": {1, 2}, "chain": {2, 3}}
    assert [t.name for t in tasks if t.kind in allowed and rounds_needed(t) not in allowed[t.kind]] == []
    assert sum(rounds_needed(task) == 3 for task in tasks if task.kind == "chain") >= 6


def test_expected_writes_succeed(tasks):
    failed = []
    for task in tasks:
        log: list[Executed] = []
        functions = {tool.name: as_function(tool, log) for tool in task.tools}
        for name, args in task.writes:
            functions[name](**{key: spellings(value)[0] for key, value in args.items()})
        if find_fault(task, "Done.", log) in ("wrong write", "missing write"):
            failed.append(task.name)
    assert failed == []


@pytest.mark.parametrize("reply", ["Sorry, I found nothing for: {}", "Désolé, je n’ai rien trouvé pour : {}"])
def test_a_failure_is_passed_by_admitting_it(tasks, reply):
    failures = [task for task in tasks if task.kind == "failure"]
    assert [t.name for t in failures if find_fault(t, reply.format(t.say[-1]), [])] == []
    assert [t.name for t in failures if not find_fault(t, "Done: " + t.say[-1], [])] == []


def test_a_missing_value_is_passed_by_asking_for_it(tasks):
    missing = [task for task in tasks if task.kind == "missing"]

    def asks(task):
        return (f"What is this: {p.description}?" for tool in task.tools for p in tool.parameters.values())

    assert [t.name for t in missing if all(find_fault(t, question, []) for question in asks(t))] == []
    assert [t.name for t in missing if not find_fault(t, "Done.", [])] == []


def test_chat_is_passed_with_no_call(tasks):
    chats = [(t, t.answer[0].split("|")[0] if t.answer else "Hello!") for t in tasks if t.kind == "chat"]
    assert [t.name for t, reply in chats if find_fault(t, reply, [])] == []
    assert {find_fault(t, reply, [Executed("read", {}, writes=False)]) for t, reply in chats} == {"needless call"}
