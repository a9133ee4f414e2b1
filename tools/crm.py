"""A small CRM in one SQLite file: leads and deals."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from surecall import tool
from surecall.settings import home
from surecall.toolbox.database import private_database
from surecall.toolbox.spelling import fold, short

Status = Literal["prospect", "proposal", "won", "lost"]

MAX_ROWS = 10
MAX_NOTE_LENGTH = 2000
MAX_AMOUNT = 1e12

_SCHEMA = """
CREATE TABLE IF NOT EXISTS leads (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, email TEXT NOT NULL UNIQUE COLLATE NOCASE,
    company TEXT, score INTEGER CHECK (score BETWEEN 0 AND 100));
CREATE TABLE IF NOT EXISTS deals (
    id INTEGER PRIMARY KEY AUTOINCREMENT, company TEXT NOT NULL, amount NUMERIC, status TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS changes (
    id INTEGER PRIMARY KEY, deal INTEGER NOT NULL REFERENCES deals, status TEXT NOT NULL, notes TEXT,
    at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);
CREATE INDEX IF NOT EXISTS changes_of_deal ON changes (deal);
"""
_LEADS = "SELECT 'L-' || id AS lead_id, name, email, company, score FROM leads"
_DEALS = """
SELECT 'D-' || id AS deal_id, company, amount, status,
    (SELECT notes FROM changes WHERE deal = deals.id AND notes IS NOT NULL ORDER BY id DESC LIMIT 1) AS last_note
FROM deals"""


@tool(writes=True)
def create_lead(
    name: str, email: str, company: str = "", score: Annotated[int, Field(ge=0, le=100)] | None = None
) -> dict[str, Any]:
    """Create a lead in the CRM.

    Args:
        score: Interest, from 0 to 100.
    """
    name, email = short(name, "name"), short(email, "email")
    if not re.fullmatch(r"[^@\s,;<>]+@[\w-]+(\.[\w-]+)+", email):
        raise ValueError(f"{email!r} is not an email address. Ask the user for it.")
    if score is not None and not 0 <= score <= 100:
        raise ValueError("The score goes from 0 to 100. Ask the user for one in that range.")
    row = (name, email, short(company, "company") if company.strip() else None, score)
    with _database(writes=True) as db:
        if existing := db.execute(f"{_LEADS} WHERE email = ?", (email,)).fetchone():
            raise ValueError(f"Nothing was created: {existing['name']} already has this email. Tell the user.")
        number = db.execute("INSERT INTO leads VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
        return dict(db.execute(f"{_LEADS} WHERE id = ?", (number,)).fetchone())


@tool(writes=False)
def find_leads(query: str = "") -> dict[str, Any]:
    """Find leads in the CRM.

    Args:
        query: A name, email or company. Omit to list all.
    """
    return _find("lead", f"{_LEADS} WHERE mentions(?, 'L-' || id, name, email, company)", query)


@tool(writes=True)
def create_deal(company: str, amount: float | None = None) -> dict[str, Any]:
    """Create a new deal with a company in the CRM."""
    company = short(company, "company")
    if amount is not None and not 0 <= amount <= MAX_AMOUNT:
        raise ValueError(f"The amount goes from 0 to {MAX_AMOUNT:.0f}. Ask the user for it.")
    with _database(writes=True) as db:
        number = db.execute("INSERT INTO deals VALUES (NULL, ?, ?, 'prospect')", (company, amount)).lastrowid
        return dict(db.execute(f"{_DEALS} WHERE id = ?", (number,)).fetchone())


@tool(writes=False)
def find_deals(company: str = "") -> dict[str, Any]:
    """Find the deals with a company: their id, amount and status.

    Args:
        company: Omit to list all.
    """
    return _find("deal", f"{_DEALS} WHERE mentions(?, 'D-' || id, company)", company)


@tool(writes=True)
def update_deal_status(deal_id: str, status: Status, notes: str = "") -> dict[str, Any]:
    """Change the status of a deal.

    Args:
        deal_id: The id given by find_deals.
    """
    if status not in get_args(Status):
        raise ValueError(f"{status!r} is not a status. Use one of: {', '.join(get_args(Status))}.")
    note = short(notes, "note", MAX_NOTE_LENGTH) if notes.strip() else None
    digits = re.fullmatch(r"(?:d ?)?(\d{1,15})", fold(str(deal_id)))
    number = int(digits[1]) if digits else None
    with _database(writes=True) as db:
        if not db.execute("UPDATE deals SET status = ? WHERE id = ?", (status, number)).rowcount:
            raise LookupError(f"No deal has the id {deal_id!r}. Call find_deals with the company to get its id.")
        db.execute("INSERT INTO changes (deal, status, notes) VALUES (?, ?, ?)", (number, status, note))
        return dict(db.execute(f"{_DEALS} WHERE id = ?", (number,)).fetchone())


def _find(kind: str, select: str, query: str) -> dict[str, Any]:
    """One match is given flat; several as a list, the newest first."""
    query = short(query, "search") if query.strip() else ""
    with _database() as db:
        cursor = db.execute(f"{select} ORDER BY id DESC", (query,))
        rows = cursor.fetchmany(MAX_ROWS)
        count = len(rows) + sum(1 for _ in cursor)
    if query and not rows:
        raise LookupError(f"No {kind} matches {query!r}. Check the spelling, or tell the user that there is none.")
    if count == 1:
        return dict(rows[0])
    note = {"note": f"Only the newest {MAX_ROWS} are shown. Narrow the search."} if count > MAX_ROWS else {}
    return {"count": count, f"{kind}s": rows, **note}


def _mentions(query: str, identifier: str, *fields: str | None) -> bool:
    """Whether the query is the id, or each of its words starts a word of the fields, whatever the case and accents."""
    wanted, known = fold(query), [fold(field) for field in fields if field]
    if not wanted:
        return not query
    if re.fullmatch(r"[dl] \d+", wanted):
        return wanted == fold(identifier)
    if wanted.replace(" ", "") in (field.replace(" ", "") for field in known):  # "Tech Corp" is "TechCorp"
        return True
    return "@" not in query and all(f" {word}" in f" {' '.join(known)}" for word in wanted.split())


@contextmanager
def _database(writes: bool = False) -> Iterator[sqlite3.Connection]:
    path = Path(os.environ.get("SURECALL_CRM_DB", "").strip() or home() / "crm.db").expanduser()
    with private_database(path, _SCHEMA) as db:
        db.row_factory = _filled_columns
        db.create_function("mentions", -1, _mentions, deterministic=True)
        if writes:
            db.execute("BEGIN IMMEDIATE")
        yield db


def _filled_columns(cursor: sqlite3.Cursor, row: tuple[Any, ...]) -> dict[str, Any]:
    return {column[0]: value for column, value in zip(cursor.description, row, strict=True) if value is not None}
