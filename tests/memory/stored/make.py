"""Store a thread in today's format: python -m tests.memory.stored.make

Run it once for each new FORMAT_VERSION, and keep the older files: the tests continue them all.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from langgraph.types import Command

from benchmarks.storage.workload import on, order, payer
from surecall.memory.format import FORMAT_VERSION

with TemporaryDirectory() as folder:
    database = Path(folder, "threads.db")
    agent = payer(database, Path(folder, "ledger"), approve="writes")
    agent.invoke(order("INV-1"), on("stored"))
    agent.invoke(Command(resume={"decisions": [{"type": "approve"}]}), on("stored"))
    agent.invoke(order("INV-2"), on("stored"))  # left waiting for approval
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("VACUUM INTO ?", [str(Path(__file__).with_name(f"format-{FORMAT_VERSION}.sqlite"))])
