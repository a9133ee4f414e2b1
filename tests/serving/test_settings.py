import json
import os

import pytest

from surecall.serving import serve
from surecall.serving.access import identify, parse_tokens
from surecall.serving.project import anchored, load_project

ADA, BOB = "a" * 20, "b" * 20


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    (tmp_path / "agent.py").touch()
    config = tmp_path / "langgraph.json"
    config.write_text(json.dumps({"graphs": {"agent": "./agent.py:agent"}, "env": ".env"}))
    return config


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "example.org"])
def test_any_address_but_loopback_needs_a_token(config, host):
    with pytest.raises(ValueError, match="needs SURECALL_TOKENS"):
        serve(config, host=host)


def test_each_missing_setting_is_named_and_the_env_file_counts(config):
    with pytest.raises(ValueError, match="Set DATABASE_URL="):
        serve(config)
    (config.parent / ".env").write_text("DATABASE_URL=postgresql://example.org/db")
    with pytest.raises(ValueError, match="Set REDIS_URL="):
        serve(config)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "not JSON"), ("[]", "names no graph"), ('{"graphs": {"a": "package.module:agent"}}', "FILE.py:VARIABLE")],
)
def test_a_bad_project_file_is_explained(config, text, cause):
    config.write_text(text)
    with pytest.raises(ValueError, match=cause):
        serve(config)


def test_a_project_file_with_a_byte_order_mark_is_read_and_anchored(config):
    project = {"graphs": {"a": {"path": "agent.py:agent"}}, "auth": {"path": "package.auth:auth"}}
    config.write_text(json.dumps(project), encoding="utf-8-sig")
    copy = anchored(load_project(config), config.parent)
    assert copy["graphs"] == {"a": {"path": f"{config.parent}/agent.py:agent"}}
    assert copy["auth"] == project["auth"]


@pytest.mark.parametrize(
    "text", ["ada:aaaa", f"ada:{ADA},bob:{ADA}", f"{ADA},{BOB}", f"ada:{ADA} bob:{BOB}", f"ada:{ADA};bob:{BOB}"]
)
def test_weak_or_ambiguous_tokens_are_refused_and_not_shown(text):
    with pytest.raises(ValueError, match="SURECALL_TOKENS") as refusal:
        parse_tokens(text)
    assert "aaaa" not in str(refusal.value)


def test_a_token_names_its_user():
    users = parse_tokens(f" ada: {ADA}, bob:{BOB},")
    assert identify({"authorization": f"Bearer {ADA}"}, users) == "ada"
    assert identify({"x-api-key": BOB}, users) == "bob"
    for headers in [{"host": "localhost"}, {"x-api-key": "é"}, {"authorization": f"Bearer {ADA[1:]}"}]:
        with pytest.raises(PermissionError):
            identify(headers, users)


def test_with_no_token_other_sites_pages_are_refused():
    assert identify({"host": "[::1]:2026", "origin": "http://localhost:3000"}, {}) == "owner"
    for headers in [{"host": "example.org:2026"}, {"host": "127.0.0.1:2026", "origin": "https://example.org"}]:
        with pytest.raises(PermissionError):
            identify(headers, {})
