"""Reading the `mcpServers` file that MCP clients share."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, model_validator

from surecall.masking import remember_setting
from surecall.tooling.functions import error_lines

_VARIABLE = re.compile(r"\$\{(?:env:)?([^}:]+)(?::-([^}]*)|(:[^}]*))?\}")
_EXAMPLE = '{"mcpServers": {"NAME": {"command": "...", "args": [...]}}}'


class ServerSettings(BaseModel):
    """One server. Keys that only other clients know are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = Field({}, repr=False)
    cwd: Path = Field(default_factory=Path.cwd)
    url: str = Field("", validation_alias=AliasChoices("url", "serverurl", "httpurl"))
    headers: dict[str, str] = Field({}, repr=False)
    transport: Literal["stdio", "http", "sse"] = "http"
    disabled_tools: list[str] = Field([], validation_alias=AliasChoices("disabledtools", "excludetools"))
    only_tools: list[str] | None = Field(None, validation_alias="includetools")

    @model_validator(mode="after")
    def _settle(self) -> "ServerSettings":
        self.command, self.url = os.path.expanduser(self.command.strip()), self.url.strip()  # noqa: PTH111
        self.headers = {name.strip(): value.strip() for name, value in self.headers.items()}
        if bool(self.command) == bool(self.url):
            raise ValueError('give either "command" or "url"')
        if self.url and not self.url.lower().startswith(("http://", "https://")):
            raise ValueError('"url" must start with http:// or https://')
        if " " in self.command and not self.args and not shutil.which(self.command):
            self.command, *self.args = shlex.split(self.command, posix=os.name != "nt")
        return self


def read_servers(path: Path, content: bytes) -> list[ServerSettings]:
    try:
        document = _lowered(json.loads(content, object_pairs_hook=_without_repeats))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not valid JSON, which has no comments or trailing commas: {error}") from None
    entries = document.get("mcpservers", document.get("servers"))
    if not isinstance(entries, dict):
        raise ValueError(f"{path} must look like {_EXAMPLE}.")
    servers = []
    for name, written in entries.items():
        entry = _lowered(written)
        if str(entry.get("disabled")).lower() == "true" or str(entry.get("enabled")).lower() == "false":
            continue
        try:
            servers.append(_settings(name, _expanded(entry), path.resolve().parent))
        except ValueError as error:
            cause = "; ".join(error_lines(error)) if isinstance(error, ValidationError) else error
            raise ValueError(f"{path}, server {name!r}: {cause}.") from None
    if not servers:
        raise ValueError(f"{path} lists no enabled server. It must look like {_EXAMPLE}.")
    return servers


def _settings(name: str, entry: dict[str, Any], folder: Path) -> ServerSettings:
    guessed = "sse" if str(entry.get("url")).rstrip("/").endswith("/sse") else "http"
    transport = str(entry.get("type") or entry.get("transport") or guessed).strip().lower()
    entry |= {"name": name, "transport": "http" if transport.endswith("http") else transport}
    if "cwd" in entry:
        entry["cwd"] = folder / Path(str(entry["cwd"])).expanduser()
    settings = ServerSettings.model_validate(entry)
    options = [*zip(settings.args, settings.args[1:], strict=False), *(a.partition("=")[::2] for a in settings.args)]
    query = re.findall(r"[?&]([^=&]+)=([^&]+)", settings.url)
    for key, value in [*settings.env.items(), *settings.headers.items(), *query, ("url", settings.url)]:
        remember_setting(key, value)
    for option, value in options:
        remember_setting(option if option.startswith("-") else "", value or option)
    return settings


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for key, value in pairs:
        if merged.setdefault(key, value) != value:
            raise ValueError(f"{key!r} appears twice")
    return merged


def _lowered(entry: Any) -> dict[str, Any]:
    items = entry.items() if isinstance(entry, dict) else ()
    return {re.sub(r"[\s_-]", "", key.lower()): value for key, value in items if value is not None}


def _expanded(value: Any) -> Any:
    """With `${NAME}` and `${NAME:-default}` read from the environment."""
    if isinstance(value, dict):
        return {key: _expanded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_expanded(item) for item in value]
    if isinstance(value, bool):
        return json.dumps(value)
    return _VARIABLE.sub(_variable, value) if isinstance(value, str) else value


def _variable(match: re.Match[str]) -> str:
    name, default, unknown_form = match.groups()
    value = os.environ.get(name) if default is None else os.environ.get(name) or default
    if value is None or unknown_form:
        raise ValueError(f"{match[0]} has no value. Write ${{NAME}} and set that environment variable")
    return value
