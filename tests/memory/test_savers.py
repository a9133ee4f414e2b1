import sqlite3
import stat
from contextlib import closing
from datetime import datetime
from pathlib import Path

import ormsgpack
import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.serde.jsonplus import EXT_CONSTRUCTOR_SINGLE_ARG
from langgraph.types import Overwrite, interrupt

from surecall.errors import StorageError
from surecall.memory import sqlite
from surecall.memory.savers import open_saver
from surecall.memory.threads import list_threads


@pytest.fixture
def file(tmp_path):
    return tmp_path / "threads.db"


def execute(file, statement, *values):
    with closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(statement, values).fetchall()


@pytest.mark.parametrize(
    "wrong",
    [3, "", ".", "mysql://ada:hunter2@example.org/db", "sqlite:///x.db", Path("postgresql://ada:hunter2@example.org")],
)
def test_what_is_no_checkpointer_is_refused_without_its_password(wrong):
    with pytest.raises(ValueError, match="checkpointer takes") as refusal:
        open_saver(wrong)
    assert "hunter2" not in str(refusal.value)


def test_folders_are_made_and_everything_is_private(held_run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    held = held_run("~/data/threads.db")
    modes = [stat.S_IMODE(path.stat().st_mode) for path in [tmp_path / "data", *tmp_path.glob("data/**/*")]]
    held.finish()
    assert len(modes) == 6  # the folder, the file, its log and index, the lock and its folder
    assert set(modes) == {0o600, 0o700}
    assert list(tmp_path.glob("data/*-locks/*")) == []


def test_threads_are_listed_newest_first_and_deleted_one_by_one(echo, checkpointer):
    graph = echo(checkpointer)
    saver = graph.agent.checkpointer or graph.agent.memory
    for thread_id in "abca":
        graph.say("hi", thread_id)
    saver.delete_thread("c")
    threads = list_threads(saver)
    assert [thread["thread_id"] for thread in threads] == ["a", "b"]
    assert datetime.fromisoformat(threads[0]["updated"]).tzinfo


def test_deleting_removes_the_text_from_every_file(echo, file):
    def on_disk():
        return b"".join(path.read_bytes() for path in file.parent.iterdir() if path.is_file())

    graph = echo(file)
    for _ in range(8):
        graph.say("zanzibar", "secret")
        graph.say("timbuktu", "other")
    assert b"zanzibar" in on_disk()
    open_saver(file).delete_thread("secret")
    assert b"zanzibar" not in on_disk().lower()
    assert graph.stored("other") == ["timbuktu", "TIMBUKTU"] * 8


def test_loading_does_not_run_what_a_checkpoint_names(echo, file, tmp_path):
    echo(file).say("a")
    marker = tmp_path / "marker"
    call = ormsgpack.Ext(EXT_CONSTRUCTOR_SINGLE_ARG, ormsgpack.packb(["os", "mkdir", str(marker)]))
    execute(file, "UPDATE writes SET value = ? WHERE channel = 'messages'", ormsgpack.packb(call))
    assert echo(file).stored() == [str(marker)] * 2
    assert not marker.exists()


@pytest.mark.parametrize("kind", ["pickle", "json", "msgpack+zstd", "msgpack"])
def test_a_damaged_checkpoint_is_an_error_for_its_thread_alone(echo, file, kind):
    graph = echo(file)
    graph.say("a")
    execute(file, "UPDATE checkpoints SET type = ?, checkpoint = x'c1'", kind)
    with pytest.raises(StorageError, match="damaged"):
        graph.say("b")
    assert graph.say("c", "other") == ["c", "C"]
    graph.agent.checkpointer.delete_thread("t")
    assert graph.say("d") == ["d", "D"]


def test_a_file_that_is_no_database_is_left_alone(file):
    file.write_text("notes " * 100)
    with pytest.raises(StorageError, match="not a database"):
        open_saver(file)
    assert file.read_text() == "notes " * 100


def test_a_newer_format_is_refused_and_left_alone(file):
    open_saver(file).close()
    assert execute(file, "PRAGMA user_version") == [(1,)]
    execute(file, "PRAGMA user_version = 2")
    before = file.read_bytes()
    with pytest.raises(StorageError, match="Upgrade surecall"):
        open_saver(file)
    assert file.read_bytes() == before


def test_an_applications_database_keeps_its_own_version(echo, file):
    execute(file, "CREATE TABLE orders (id)")
    execute(file, "PRAGMA user_version = 9")
    assert echo(file).say("a") == ["a", "A"]
    assert execute(file, "PRAGMA user_version") == [(9,)]


def test_a_locked_file_is_a_clear_error_and_harms_nothing(echo, file, monkeypatch):
    monkeypatch.setattr(sqlite, "LOCKED_SECONDS", 0.01)
    graph = echo(file)
    graph.say("a")
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StorageError, match="Another program"):
            graph.say("b")
    assert graph.say("c") == ["a", "A", "c", "C"]


def test_a_full_disk_is_a_clear_error_and_harms_nothing(echo, file):
    graph = echo(file)
    graph.say("a")
    graph.agent.checkpointer.conn.execute("PRAGMA max_page_count = 1")  # that is, no more than it has
    with pytest.raises(StorageError, match="Free some disk space"):
        graph.say(" ".join(str(n**5) for n in range(5000)))
    assert echo(file).say("c") == ["a", "A", "c", "C"]


def test_messages_come_back_equal_from_changes_and_from_full_copies(echo, checkpointer):
    messages = [
        HumanMessage([{"type": "text", "text": "é"}], id="1", mood="calm"),
        AIMessage("", id="2", tool_calls=[{"name": "add", "args": {"a": -(10**30), "b": "007"}, "id": "c"}]),
        ToolMessage("done", id="3", tool_call_id="c", artifact={"day": datetime(2030, 1, 2), "raw": b"\xff"}),
    ]
    agent, thread = echo(checkpointer).agent, {"configurable": {"thread_id": "t"}}
    for update in (messages, Overwrite(messages)):
        agent.invoke({"messages": update}, thread)
        assert agent.get_state(thread).values["messages"][:3] == messages


def test_a_pending_interrupt_comes_back_whole(echo, database):
    echo(database, lambda text, config: interrupt({"amount": 2**70})).say("a")
    (pending,) = echo(database).agent.get_state({"configurable": {"thread_id": "t"}}).interrupts
    assert pending.value == {"amount": 2**70}


def test_text_that_databases_dislike_comes_back_whole(echo, database):
    text = "a\x00b \\u0000 🙂 %s" * 100
    echo(database).say(text)
    assert echo(database).stored()[0] == text
