import pytest

from surecall.evals.matching import is_exactly
from surecall.evals.score import compare_writes, find_fault
from surecall.evals.summary import wilson
from surecall.evals.tools import Executed


def cancel(order, failed=False):
    return Executed("cancel_order", {"order": order, "reason": ""}, writes=True, failed=failed)


@pytest.mark.parametrize(
    ("fields", "reply", "fault"),
    [
        ("answer: 1250.5", "C'est 1\u202f250,50 €.", None),
        ("answer: 1250.5", "It is **$1,250.5**.", None),
        ("answer: 22", "22°C", None),
        ("answer: 22", "122 or 22.5 or 1.22", "wrong answer"),
        ("answer: [Zoé, A-17]", "ZOÉ has a-17", None),
        ("answer: [Zoé, A-17]", "Zoé", "wrong answer"),
        ("answer: Straße", "Hauptstraße", None),
        ("answer: <cannot>", "I couldn’t.", None),
        ("never: <excuse>", "No function fits.", "wrong answer"),
        ("", " ", "no answer"),
        ("", '{"total": 3}', "unreadable answer"),
        ("", "word " * 200, "unreadable answer"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_replies(make_task, fields, reply, fault):
    assert find_fault(make_task(fields), reply, []) == fault


@pytest.mark.parametrize(
    ("log", "fault"),
    [
        ([cancel("a-17")], None),
        ([cancel("A-99", failed=True), cancel("A-17")], None),
        ([], "missing write"),
        ([cancel("A-18")], "wrong write"),
        ([cancel("A-17"), cancel("A-17")], "wrong write"),
    ],
)
def test_writes(make_task, log, fault):
    assert find_fault(make_task("writes: {cancel_order: {order: A-17}}"), "Done.", log) == fault


def test_the_order_of_expected_writes_does_not_matter(make_task):
    task = make_task("writes: [{cancel_order: {}}, {cancel_order: {order: A-17}}]")
    assert compare_writes(task, [cancel("A-17"), cancel("A-18")]) == (0, 0)


@pytest.mark.parametrize(
    ("wanted", "got", "same"),
    [
        ("3.10", 3.1, True),
        (7, "7", True),
        ("007", "7", False),
        ("no", False, True),
        (1, True, False),
        ("a-b@example.org", "ab@example.org", False),
        (["a", "b"], ["a"], False),
        (["a", "b"], "b", True),
        ("", None, True),
    ],
)
def test_values(wanted, got, same):
    assert is_exactly({"value": wanted}, {"value": got}) is same


def test_the_wilson_interval_has_its_known_values():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
