"""The tools that a Python file offers."""

import sys
import threading
import traceback
import zlib
from collections.abc import Mapping
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from surecall.masking import mask
from surecall.tooling import threads
from surecall.tooling.declare import as_tool, collect_tools, is_langchain_tool
from surecall.tooling.definition import Tool, logger
from surecall.tooling.functions import innermost
from surecall.tooling.openai_dicts import unwrapped


def tools_of_file(path: Path) -> list[Tool]:
    """Its `tools` list; else the tools that it declares; else its public functions."""
    module = threads.submit(lambda: _run_file(path)).result()
    try:
        tools = collect_tools(_listed(vars(module)) or _public(module))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if not tools:
        raise ValueError(f"{path} has no tools. Define a function in it whose name does not start with '_'.")
    return list(tools.values())


def _run_file(path: Path) -> ModuleType:
    # This thread stays, so that a sqlite3 connection which the file opens works whoever runs the agent.
    threads.reserve(threading.get_ident())
    location = path.resolve()
    name, folder = f"surecall_tools_{zlib.crc32(bytes(location)):x}", str(location.parent)
    loader = SourceFileLoader(name, str(location))
    spec = spec_from_file_location(name, location, loader=loader, submodule_search_locations=[folder])
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    if folder not in sys.path:
        sys.path.append(folder)  # last, so that a neighbour named email.py hides nothing
    try:
        # From the source each time: cached bytecode misses an edit made within the same second.
        exec(loader.source_to_code(location.read_bytes(), location), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        logger.error("Loading %s failed:\n%s", path, mask(traceback.format_exc()))
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == loader.path]
        place = f"{path}, line {lines[-1]}" if lines else path
        raise ValueError(mask(f"{place}: {type(error).__name__}: {error}")) from None
    return module


def _listed(names: dict[str, Any]) -> list[Any]:
    listed = names.get("tools", names.get("TOOLS"))
    if not isinstance(listed, list | tuple):
        return []
    schemas = [item for item in listed if isinstance(item, Mapping) and item.keys() & {"function", "parameters"}]
    if not all(callable(item) or is_langchain_tool(item) or item in schemas for item in listed):
        return []  # the file's own data
    tables = [table for name, table in names.items() if isinstance(table, dict) and not name.startswith("__")]
    described = [unwrapped(schema)["name"] for schema in schemas]
    functions = {name: table[name] for name in described for table in (names, *tables) if callable(table.get(name))}
    return [listed, functions]


def _public(module: ModuleType) -> list[Any]:
    names = vars(module)
    exported = names.get("__all__")
    public = {name: names.get(name) for name in exported or names if exported or not name.startswith("_")}

    def is_own(function: Any) -> bool:
        return bool(exported) or getattr(innermost(function), "__module__", None) == module.__name__

    found = {id(item): item for item in public.values() if isinstance(item, Tool) or is_langchain_tool(item)}
    declared = [as_tool(item) for item in found.values()]
    if any(is_own(tool.target.function) for tool in declared):
        return declared
    functions = {
        name: item
        for name, item in public.items()
        if callable(item) and not isinstance(item, type | Tool) and not is_langchain_tool(item)
        if is_own(item) and name != "main"
    }
    return [declared, functions]
