import socket

import pytest

from tests.wire.server import serving


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with serving(monkeypatch) as running:
        yield running


@pytest.fixture
def nowhere():
    """An address that is ours, at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(params=["ollama", "openai"])
def name(request):
    return f"{request.param}:scripted"
