"""Hiding secrets in text that goes to a model, a log, an error or a checkpoint."""

import json
import os
import re
from functools import lru_cache
from urllib.parse import quote, unquote

HIDDEN = "***"
_SHORTEST_SECRET = 6
# Stand-ins that local servers take for a key or a password. Hiding them would garble ordinary text.
_STAND_INS = re.compile(
    r"(?i)ollama|lm-?studio|postgres|password|secret|changeme|example|default|dummy|empty|none|true|false|"
    r"enabled|disabled|required|optional|not[-_ ]?(needed|required|used)|unused|anything|\d{1,7}"
)
_SECRET_VARIABLE = re.compile(
    r"(?i)(?:(?:API|ACCESS|PRIVATE)_?KEYS?|TOKEN|SECRETS?|PASS(?:WORD|WD|PHRASE)|MOT_DE_PASSE|"
    r"(?:^|_)(?:PASS|MDP|PAT)|_PWD)(?:_|$)"
)
_KEY_VARIABLE = re.compile(r"(?i)(?:^|_)(?:KEY|CLE|CREDENTIALS?|AUTH)(?:_|$)")  # also SORT_KEY: the value decides
_ABOUT_A_SECRET = re.compile(r"(?i)_(?:FILE|PATH|DIR|URL|URI|SOCK|NAME|TYPE|HEADER|USER|USERNAME|HOST|ENDPOINT)$")
_URL_PASSWORD = re.compile(r"(://[^\s:/@]{0,200}:)([^\s/]{1,500})(?=@)")
_NAMED = r"(?:api[-_ ]?key|(?:access|private|secret)[-_]?key|token|secret|pass(?:word|wd|phrase)|pwd|mot de passe)"
_VALUE = r"""(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'&,;)}\]]+)"""
# In each pattern, group 1 stays and the rest is hidden.
_SHAPES = [
    re.compile(r"(?s)()-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z ]{0,40}-----|\Z)"),
    _URL_PASSWORD,
    re.compile(r"""(?i)(authorization["']?\s{0,3}[:=]\s{0,3}(?:b?["'])?(?:(?:bearer|basic|token) )?)[^\s"']+"""),
    re.compile(r"(?i)(\bbearer\s{1,3})(?![a-z]{1,15}[.,]?(?:\s|$))[\w.~+/=-]{6,}"),
    re.compile(rf"(?i)((?:{_NAMED}|(?<![a-z])(?:key|appid|sig|signature))=|{_NAMED}\s=\s){_VALUE}"),
    re.compile(rf"""(?i)({_NAMED}["']\s?:\s?){_VALUE}"""),
    # After a bare colon, a plain word is prose: "Invalid token: expired".
    re.compile(rf"(?i)({_NAMED}\s?:\s?)(?![^\W\d_]{{1,15}}(?:[\s.,;]|$)){_VALUE}"),
    re.compile(
        r"()(?<![\w-])(?:(?:sk|gsk|xai|pplx|tvly|glpat|xox[abprs])[-_][\w-]{16,}|(?:gh[pousr]|hf|github_pat|lsv2)_\w{20,}|"
        r"[rs]k_(?:live|test)_\w{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"
    ),
]
_remembered: set[str] = set()


def remember(secret: str | None) -> None:
    """Hide this value from now on, wherever it appears."""
    _remembered.update(_spellings(secret or ""))


def remember_setting(name: str, value: str) -> None:
    """Hide what is secret in a variable or a header, going by its name."""
    _remembered.update(_secrets_in(name.replace("-", "_"), value))


def mask_known(text: str) -> str:
    """Hide known values only. This is for data, in which `key=...` may be what the user asked for."""
    known = _remembered.union(*(_secrets_in(name, value) for name, value in os.environ.items()))
    for secret in sorted(known, key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    return text


def mask(text: str) -> str:
    """Hide known values, and whatever has the shape of a secret."""
    text = mask_known(text)
    for shape in _SHAPES:
        text = shape.sub(rf"\g<1>{HIDDEN}", text)
    return text


@lru_cache(maxsize=4096)
def _secrets_in(name: str, value: str) -> frozenset[str]:
    secrets = [spelling for _, password in _URL_PASSWORD.findall(value) for spelling in (password, unquote(password))]
    looks_random = len(value) >= 20 or (len(value) >= 8 and any(map(str.isdigit, value)))
    is_key = _KEY_VARIABLE.search(name) and looks_random and not value.startswith(("/", "~"))
    if name.lower().endswith("authorization"):
        secrets.append(value.rpartition(" ")[2])
    elif (_SECRET_VARIABLE.search(name) or is_key) and not _ABOUT_A_SECRET.search(name):
        secrets.append(value)
    return frozenset(spelling for secret in secrets for spelling in _spellings(secret))


def _spellings(secret: str) -> set[str]:
    secret = secret.strip().removeprefix("Bearer ").strip()
    if len(secret) < _SHORTEST_SECRET or _STAND_INS.fullmatch(secret):
        return set()
    escaped = {json.dumps(secret, ensure_ascii=ascii_only)[1:-1] for ascii_only in (True, False)}
    return {secret, repr(secret)[1:-1], quote(secret, safe="", errors="replace"), *escaped}
