import shutil
from pathlib import Path

import pytest
from langgraph.types import Command

from benchmarks.storage.workload import invoices_in, invoices_of, on, order, payer
from surecall.memory.format import FORMAT_VERSION

APPROVE = Command(resume={"decisions": [{"type": "approve"}]})


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_thread_stored_in_any_format_goes_on(tmp_path, version):
    database = shutil.copy(Path(__file__).parent / "stored" / f"format-{version}.sqlite", tmp_path)
    agent = payer(database, tmp_path / "ledger", approve="writes")
    (waiting,) = agent.get_state(on("stored")).interrupts
    assert waiting.value["action_requests"][0]["args"] == {"invoice": "INV-2"}
    for step in (APPROVE, order("INV-3"), APPROVE):
        messages = agent.invoke(step, on("stored"))["messages"]
    assert invoices_of(messages, "ai") == ["INV-1", "INV-2", "INV-3"]
    assert invoices_in(tmp_path / "ledger") == {"INV-2": 1, "INV-3": 1}
