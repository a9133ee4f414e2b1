from contextlib import ExitStack
from datetime import date

import pytest

from tests.toolbox.services import services


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SURECALL_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("SURECALL_CRM_DB", raising=False)
    return tmp_path / "home"


@pytest.fixture
def serve(monkeypatch):
    """Point the tools at a local server, on a Wednesday. Returns the list that collects its requests."""
    with ExitStack() as stack:

        def start(fault=None):
            requests = []
            for name, url in stack.enter_context(services(fault, date(2031, 1, 1), requests)).items():
                monkeypatch.setenv(name, url)
            monkeypatch.setenv("NO_PROXY", "127.0.0.1")
            return requests

        yield start
