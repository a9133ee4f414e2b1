"""Throwaway Postgres and Redis servers on loopback, started from PATH."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

PASSWORD = "only-for-tests"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until(condition: Callable[[], Any], what: str, seconds: float = 180) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.02)


def wait_for_port(port: int, process: subprocess.Popen[bytes]) -> None:
    def is_open() -> bool:
        if process.poll() is not None:
            raise RuntimeError(f"{process.args!r} ended with status {process.returncode}.")
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(is_open, f"port {port}")


@contextmanager
def running(
    command: list[str], log: IO[bytes] | int = subprocess.DEVNULL, **options: Any
) -> Generator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdout=log, stderr=subprocess.STDOUT, **options) as process:
        try:
            yield process
        finally:
            process.kill()


class Postgres:
    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root
        (folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--username=ada", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-sync")

    def start(self) -> None:
        self._run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {self.port} -k ''")

    def stop(self) -> None:
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self) -> str:
        import psycopg

        server, name = f"postgresql://ada:{PASSWORD}@127.0.0.1:{self.port}", f"db_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def _run(self, *command: str) -> None:
        subprocess.run([*command, "-D", "data"], cwd=self.folder, user=self._user, check=True, capture_output=True)


@contextmanager
def postgres() -> Generator[Postgres]:
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def redis() -> Generator[str]:
    port = free_port()
    with running(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]) as server:
        wait_for_port(port, server)
        yield f"redis://127.0.0.1:{port}"
