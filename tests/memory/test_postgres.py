import gc
import threading
import time
import traceback

import pytest

from benchmarks.storage.services import PASSWORD, free_port
from surecall.errors import StorageError, ThreadBusy
from surecall.memory.savers import open_saver

psycopg = pytest.importorskip("psycopg", reason="the `postgres` extra is not installed")


def everything_shown(error):
    return "".join(traceback.format_exception(error.value))


@pytest.mark.parametrize("password", ["hunter%zz", "x@hunter", "hunter/x"])
def test_a_malformed_url_is_refused_without_its_password(password):
    with pytest.raises(ValueError, match="malformed") as error:
        open_saver(f"postgresql://ada:{password}@127.0.0.1:{free_port()}/db")
    assert "hunter" not in everything_shown(error)


def test_a_server_that_is_down_is_a_clear_error():
    with pytest.raises(StorageError, match="Check that it is running"):
        open_saver(f"postgresql://ada@127.0.0.1:{free_port()}/db")


@pytest.mark.slow
def test_a_wrong_password_is_named_and_not_shown(postgres):
    url = postgres.new_database().replace(PASSWORD, "hunter2")
    with pytest.raises(StorageError, match="password authentication failed") as error:
        open_saver(url)
    assert "hunter2" not in everything_shown(error)


@pytest.mark.slow
def test_a_newer_format_is_refused(postgres):
    open_saver(url := postgres.new_database())
    with psycopg.connect(url) as connection:
        connection.execute("UPDATE surecall_format SET version = 2")
    with pytest.raises(StorageError, match="Upgrade surecall"):
        open_saver(url)


@pytest.mark.slow
def test_a_run_outlasts_a_restart(postgres, held_run):
    held = held_run(postgres.new_database())
    postgres.stop()
    comeback = threading.Timer(1, postgres.start)
    comeback.start()
    outcome = held.finish()
    comeback.join()
    assert outcome == ["held", "HELD"]
    assert held.graph.say("b") == ["held", "HELD", "b", "B"]


@pytest.mark.slow
def test_a_run_that_lost_its_lock_in_a_restart_does_not_write_over_the_next(postgres, held_run, echo):
    held = held_run(url := postgres.new_database())
    postgres.stop()
    postgres.start()
    other_machine = echo(f"{url}?application_name=other")
    other_machine.say("b")
    assert isinstance(held.finish(), ThreadBusy)
    assert other_machine.stored() == ["held", "b", "B"]


@pytest.mark.slow
def test_a_users_own_postgres_saver_shares_the_lock(postgres, held_run, echo):
    from langgraph.checkpoint.postgres import PostgresSaver

    held = held_run(url := postgres.new_database())
    with PostgresSaver.from_conn_string(url) as saver, pytest.raises(ThreadBusy):
        echo(saver).say("b", busy_timeout=0)
    assert held.finish() == ["held", "HELD"]


@pytest.mark.slow
def test_many_agents_on_one_url_share_their_connections(postgres, echo):
    url = postgres.new_database()
    graphs = [echo(url) for _ in range(30)]
    for number, graph in enumerate(graphs):
        assert graph.say("hello", thread_id=str(number)) == ["hello", "HELLO"]
    with psycopg.connect(url) as connection:
        others = "SELECT count(*) - 1 FROM pg_stat_activity WHERE usename = user AND datname = current_database()"
        assert connection.execute(others).fetchone()[0] <= 9


@pytest.mark.slow
def test_a_databases_connections_close_with_its_last_agent(postgres, echo):
    url = postgres.new_database()
    first, second = echo(url), echo(url)
    first.say("hello")
    with psycopg.connect(url, autocommit=True) as connection:

        def others():
            gc.collect()
            query = "SELECT pid FROM pg_stat_activity WHERE usename = user AND datname = current_database()"
            return {pid for (pid,) in connection.execute(query)} - {connection.info.backend_pid}

        (locking,) = connection.execute(
            "SELECT pid FROM pg_stat_activity WHERE query LIKE 'SELECT pg_advisory_unlock%'"
            " AND datname = current_database()"
        ).fetchone()
        del first
        assert locking in others()
        assert second.say("again") == ["hello", "HELLO", "again", "AGAIN"]
        del second
        deadline = time.monotonic() + 10
        while others() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not others()
