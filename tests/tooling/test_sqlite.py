import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import pytest
from langchain_core.tools import tool as langchain_tool

from surecall import load_tools
from surecall.loop import run_sync

OPEN = "db = sqlite3.connect(':memory:')\n"
WAYS = {
    "global": OPEN + "def save(): return mail() or db.execute('select 7')",
    "async": OPEN + "async def save(): return mail() or db.execute('select 7')",
    "cursor": OPEN + "rows = db.cursor()\ndef save(): return mail() or rows.execute('select 7').fetchall()",
    "helper": OPEN + "def _ask(): return [db.execute(q) for q in ['select 7']][0]\ndef save(): return mail() or _ask()",
    "langchain": OPEN + "@langchain_tool\ndef save():\n 'Save.'\n return mail() or db.execute('select 7')",
    "object": """
class Store:
    def __init__(self): self.db = sqlite3.connect(':memory:')
    def ask(self): return self.db.execute('select 7')
store = Store()
def save(): return mail() or store.ask()""",
    "first use": """
import functools
@functools.cache
def db(): return sqlite3.connect(':memory:')
def save(): return mail() or db().execute('select 7')""",
}


def module_with(source):
    module = ModuleType("shop")
    module.sent = []
    vars(module).update(sqlite3=sqlite3, langchain_tool=langchain_tool)
    exec("def mail(): sent.append(1)\n" + source, vars(module))
    return module


@pytest.mark.parametrize("wait", [run_sync, asyncio.run])
@pytest.mark.parametrize("way", WAYS)
def test_a_connection_of_the_calling_thread_works_and_nothing_runs_twice(start, wait, way):
    shop = module_with(WAYS[way])
    assert [wait(start(shop.save)).message.content for _ in range(3)] == ["[[7]]"] * 3
    assert len(shop.sent) == 3


def test_a_connection_of_an_unreachable_thread_gets_advice(said):
    shop = module_with(WAYS["global"])
    with ThreadPoolExecutor() as pool:
        assert "check_same_thread=False" in pool.submit(said, shop.save).result()
    assert len(shop.sent) == 1


def test_a_loaded_files_connection_works_from_any_thread(said, tmp_path):
    path = tmp_path / "shop.py"
    path.write_text(f"import sqlite3\n{OPEN}def ask(): return db.execute('select 7')")
    [ask] = load_tools(path)
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(said, [ask] * 8)) == ["[[7]]"] * 8
