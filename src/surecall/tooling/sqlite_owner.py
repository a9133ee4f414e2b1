"""Finding the thread that a tool must run on, because it uses a sqlite3 connection made there.

Trying elsewhere first would not do: a write may send its email before it touches the database.
"""

import gc
import re
import sqlite3
import sys
from collections import deque
from collections.abc import Iterator
from functools import cache, partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

_MOST_OBJECTS = 2000
_LARGEST_CONTAINER = 50
_CONTAINERS = (dict, list, tuple)
_HOLDERS = (CellType, MethodType, SimpleNamespace, partial, property, staticmethod, classmethod, type(cache(len)))
_WRONG_THREAD = re.compile(r"SQLite objects created in a thread .* created in thread id (\d+)")


def owner_named_in(text: str) -> int | None:
    """The thread that sqlite3's complaint asks for."""
    match = _WRONG_THREAD.search(text[:1000])
    return int(match[1]) if match else None


def foreign_owner(function: Any) -> int | None:
    """The other thread that made a connection which this function can reach, if there is one."""
    for connection in _connections(function):
        try:
            sqlite3.Connection.getlimit(connection, sqlite3.SQLITE_LIMIT_LENGTH)  # does nothing but check the thread
        except sqlite3.ProgrammingError as error:
            if owner := owner_named_in(str(error)):
                return owner
    return None


def _connections(function: Any) -> Iterator[sqlite3.Connection]:
    """Follow the globals, closures and attributes that the user's code names, nearest first."""
    package = str(getattr(function, "__module__", "")).partition(".")[0]
    queue: deque[tuple[Any, tuple[str, ...]]] = deque([(function, ("__call__",))])
    seen: set[tuple[int, tuple[str, ...]]] = set()
    while queue and len(seen) < _MOST_OBJECTS:
        item, names = queue.popleft()
        kind = type(item)
        if (visit := (id(item), () if kind is FunctionType else names)) in seen:
            continue
        seen.add(visit)
        found: list[Any] = []
        if issubclass(kind, sqlite3.Connection):
            yield item
        elif issubclass(kind, sqlite3.Cursor):
            yield item.connection
        elif kind is FunctionType:
            found = [*(item.__closure__ or ()), item.__defaults__, item.__kwdefaults__]
            if _is_users(item.__module__, package):
                names = _names(item.__code__)
                found += [item.__globals__.get(name) for name in names]
        elif issubclass(kind, ModuleType):
            found = [vars(item).get(name) for name in names] if _is_users(item.__name__, package) else []
        elif issubclass(kind, type):
            bases = [base for base in item.__mro__ if _is_users(base.__module__, package)]
            found = [member for base in bases for member in vars(base).values()]
        elif issubclass(kind, _CONTAINERS):
            found = gc.get_referents(item) if len(item) <= _LARGEST_CONTAINER else []
        elif kind in _HOLDERS or _is_users(kind.__module__, package):
            found = gc.get_referents(item)
        queue.extend((child, names) for child in found if gc.is_tracked(child))


def _names(code: CodeType) -> tuple[str, ...]:
    inner = [name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names(constant)]
    return (*code.co_names, *inner)


@cache
def _is_users(module: str | None, package: str) -> bool:
    top = (module or "").partition(".")[0]
    if top in sys.stdlib_module_names:
        return False
    return top == package or "-packages" not in str(getattr(sys.modules.get(top), "__file__", ""))
