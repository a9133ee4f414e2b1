from collections import deque
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from itertools import count

import numpy as np
import pandas as pd
import pytest
from pydantic import BaseModel, SecretStr

from surecall.tooling import results
from surecall.tooling.results import reports_failure, to_text


class Account(BaseModel):
    opened: date
    pin: SecretStr


@dataclass
class Point:
    x: int
    cache: str = field(repr=False)


SALES = pd.DataFrame({"city": ["Lyon", "Nîmes"], "sold": [1, 2]})


@pytest.mark.parametrize(
    ("result", "text"),
    [
        (None, "(no output)"),
        ({"ville": "Nîmes", "n": [1, None]}, '{"ville":"Nîmes","n":[1,null]}'),
        (Decimal("1E+3"), "1000"),
        ([Decimal("19.99"), Decimal("0.12345678901234567890")], '[19.99,"0.12345678901234567890"]'),
        ({date(2030, 1, 2): timedelta(hours=1), (1, 2): {3}}, '{"2030-01-02":"1:00:00","[1,2]":[3]}'),
        (SALES, "city,sold\nLyon,1\nNîmes,2"),
        (SALES.groupby("city").sold.sum(), "city,sold\nLyon,1\nNîmes,2"),
        (pd.Series({2029: 5, 2030: 6}), "index,value\n2029,5\n2030,6"),
        ({"top": SALES.head(1)}, '{"top":[{"city":"Lyon","sold":1}]}'),
        ({np.int64(1): np.arange(2), "mean": np.float64(0.5)}, '{"1":[0,1],"mean":0.5}'),
        (np.array(["2030-01-02"], dtype="datetime64[ns]"), '["2030-01-02T00:00:00.000000000"]'),
        (Account(opened=date(2030, 1, 2), pin="1234"), '{"opened":"2030-01-02","pin":"**********"}'),
        (deque([Point(1, "big")]), '[{"x":1}]'),
        ("é".encode(), "é"),
        (b"\xff\x00", "[2 bytes of binary data]"),
        ("a\udc80b", "a?b"),
        ([{"type": "text", "text": "A cat"}, {"type": "image", "base64": "AAAA"}], "A cat\n[image not shown]"),
        ([{"type": "text", "text": "Hi", "author": "Ada"}], '[{"type":"text","text":"Hi","author":"Ada"}]'),
    ],
)
def test_results_become_text(result, text):
    assert to_text(result) == text


def test_a_cycle_loses_nothing_else():
    result = {"rows": (n for n in range(2))}
    result["self"] = result
    assert to_text(result) == '{"rows":[0,1],"self":"[cycle]"}'


def test_limits_leave_a_notice(monkeypatch):
    deep = []
    for _ in range(100_000):
        deep = [deep]
    assert "[nested too deeply]" in to_text(deep)
    assert to_text(count()).endswith('99999,"[cut after 100,000 items]"]')
    monkeypatch.setattr(results, "MAX_CHARACTERS", 3)
    assert to_text("abcd") == "abc\n[cut: a result may have 3 characters]"


@pytest.mark.parametrize(
    "result",
    [
        {"error": "no"},
        {"success": False, "id": 1},
        {"status": "error", "message": "no"},
        {"errors": ["no"], "data": None},
        "Error: no",
        "Erreur : non",
        "Error fetching the page: refused",
        '{"Error": {"code": 4}}',
        ValueError("no"),
    ],
)
def test_failures(result):
    assert reports_failure(to_text(result))


@pytest.mark.parametrize(
    "result",
    [
        {"error": None, "n": 1},
        {"estimate": 3.1, "error": 0.04},
        {"build": 7, "status": "failed"},
        "Errors found: 0",
        "Failed: 0, passed: 9",
        "Error handling: a guide\nChapter 1",
        {"file": "a.py", "errors": ["E501"]},
        [{"error": "a log line"}],
        '{"error": unfinished',
    ],
)
def test_data_about_failures_is_no_failure(result):
    assert not reports_failure(to_text(result))
