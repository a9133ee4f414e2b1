import json

import pytest

from surecall.masking import mask, mask_known, remember


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("postgresql://ada:p@ss:w0rd@db.example.org/shop", "postgresql://ada:***@db.example.org/shop"),
        ("redis://:hunter2@localhost", "redis://:***@localhost"),
        ("GET /v1?q=Paris&appid=0a1b2c&units=metric", "GET /v1?q=Paris&appid=***&units=metric"),
        ("login failed, password=hunter two", "login failed, password=*** two"),
        ("DB_PASSWORD='two words'", "DB_PASSWORD=***"),
        ("{'api_key': 'abc', 'city': 'Lyon'}", "{'api_key': ***, 'city': 'Lyon'}"),
        ("Authorization: Basic YWRhOnB3", "Authorization: Basic ***"),
        ("sent Bearer abc.def-123 twice", "sent Bearer *** twice"),
        ("X-Api-Key: 12ab34", "X-Api-Key: ***"),
        ("bad key sk-proj-" + "a1" * 12, "bad key ***"),
        ("-----BEGIN RSA PRIVATE KEY-----\nMIIB\n-----END RSA PRIVATE KEY-----", "***"),
        ("-----BEGIN EC PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nMIIB\n-----END EC PRIVATE KEY----- no", "*** no"),
        ("-----BEGIN PGP PRIVATE KEY BLOCK-----\n\nlQOY\n-----END PGP PRIVATE KEY BLOCK-----", "***"),
        ("cut short: -----BEGIN PRIVATE KEY-----\nMI-IB", "cut short: ***"),
    ],
)
def test_shapes_are_hidden(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "Invalid token: expired",
        "max_tokens=512",
        "the bearer shares",
        "http://localhost:80/a@b",
        "monkey=7",
        "task-0123456789abcdef",
    ],
)
def test_ordinary_text_stays(text):
    assert mask(text) == text


def test_secret_variables_are_hidden_and_others_are_not(monkeypatch):
    secret = {"SHOP_API_KEY": "swordfish", "STRIPE_KEY": "a1b2c3d4e5", "PGPASSWORD": "tr0ub4dor"}
    plain = {
        "SORT_KEY": "created_at",
        "TOKEN_FILE": "/run/t0ken",
        "POSTGRES_PASSWORD": "postgres",
        "MAX_TOKENS": "100000",
    }
    for name, value in (secret | plain | {"DATABASE_URL": "mysql://ada:s3cr%40t!@db"}).items():
        monkeypatch.setenv(name, value)
    assert mask_known(" ".join([*secret.values(), "s3cr@t!"])) == "*** *** *** ***"
    assert mask_known(" ".join(plain.values())) == " ".join(plain.values())


def test_a_remembered_secret_is_hidden_in_json_and_urls():
    remember(' Bearer é"x/y z9 ')
    assert mask_known(json.dumps(['é"x/y z9']) + " %C3%A9%22x%2Fy%20z9") == '["***"] ***'
