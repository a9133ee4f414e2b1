"""An index of a folder, by words on SQLite FTS5 and by meaning, brought up to date before each use."""

import hashlib
import os
import re
import sqlite3
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from surecall.models import relevance
from surecall.settings import home
from surecall.text.common import common_stems
from surecall.text.words import UNSPACED, stems
from surecall.toolbox.database import private_database
from surecall.toolbox.documents import files
from surecall.toolbox.documents.meaning import Meanings
from surecall.toolbox.documents.overview import overview
from surecall.toolbox.spelling import fold

PASSAGE_CHARACTERS = 600
SHOWN_PASSAGES = 3
MAX_KEYWORDS = 24
CANDIDATES = 50  # by words, and by meaning
HALF_SURE = 15.0  # the BM25 score that counts as much as a closeness in meaning of one half
UNRELATED = 0.3  # closeness under which a passage needs a word of the query
FILES_PER_COMMIT = 500  # an interrupted first indexing keeps what it did

_FORMAT = 2  # part of the file's name: another format is simply another index
_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, stamp INTEGER, pages INTEGER, problem TEXT) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS unreadable_files ON files (problem) WHERE problem IS NOT NULL;
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY AUTOINCREMENT, file TEXT, page INTEGER, text TEXT);
CREATE INDEX IF NOT EXISTS passages_of_file ON passages (file, page);
CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY, parts BLOB);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(folded, tokenize = porter);
"""
_BY_WORDS = "SELECT rowid, -bm25(words) AS score FROM words WHERE words MATCH ? ORDER BY score DESC, rowid LIMIT ?"
_PASSAGE = "SELECT file, page, trim(text, ' ' || char(10)) FROM passages WHERE id = ?"
# Thai, Lao, kana, Han and Hangul, in which a space does not mark each word's end.
_UNSPACED = re.compile(f"([{UNSPACED}]+)")


@dataclass(frozen=True)
class Found:
    passages: list[dict[str, Any]]
    unread: list[tuple[str, str]]  # each file with the reason
    waiting: bool  # whether some passages were searched by their words alone, for now


class Index:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()  # calls that run together wait here, however long the first indexing takes
        self._meanings = Meanings(self._opened)

    def search(self, query: str) -> Found:
        words = list(dict.fromkeys(_query_words(query)))
        keywords = [word for word in words if not common_stems().issuperset(stems(word))] or words
        terms = [f'"{word}"' for word in keywords[:MAX_KEYWORDS]]  # quoted letters and digits: never FTS5 syntax
        with self._fresh() as db:
            by_words = dict(db.execute(_BY_WORDS, (" OR ".join(terms), CANDIDATES))) if terms else {}
            waiting, by_meaning = False, dict[int, float]()
            if terms and relevance.has_encoder():
                waiting = self._meanings.catch_up(db)
                by_meaning = self._meanings.closeness(db, query, list(by_words), CANDIDATES)
            rows = (row for passage in _ranked(by_words, by_meaning) for row in db.execute(_PASSAGE, (passage,)))
            passages = [{"file": file, "page": page, "text": text} for file, page, text in islice(rows, SHOWN_PASSAGES)]
            unread = db.execute("SELECT name, problem FROM files WHERE problem IS NOT NULL ORDER BY name").fetchall()
            return Found(passages, unread, waiting)

    def read(self, file: str, page: int | None) -> dict[str, Any]:
        """A page as indexed. The name is only looked up, never opened, so it cannot lead out of the folder."""
        with self._fresh() as db:
            name = _known_name(db, file.removeprefix(f"{self._root}{os.sep}"))
            count, problem = db.execute("SELECT pages, problem FROM files WHERE name = ?", (name,)).fetchone()
            if problem:
                raise ValueError(f"Cannot read {name}: {problem}. Tell the user.")
            if page is None and count > 1:
                rows = db.execute("SELECT text FROM passages WHERE file = ? ORDER BY id", (name,))
                whole = " ".join(text for (text,) in rows)
                return {"file": name, "last_page": count, "sentences_from_start_to_end": overview(whole)}
            page = 1 if page is None else page
            if not 1 <= page <= count:
                raise ValueError(f"{name} has no page {page}. Give a page from 1 to {count}.")
            rows = db.execute("SELECT text FROM passages WHERE file = ? AND page = ? ORDER BY id", (name, page))
            return {"file": name, "page": page, "last_page": count, "text": "".join(text for (text,) in rows).strip()}

    @contextmanager
    def _fresh(self) -> Iterator[sqlite3.Connection]:
        if not os.access(self._root, os.R_OK | os.X_OK):
            raise ValueError("The documents folder is gone or cannot be read. Tell the user.")
        with self._lock, self._opened() as db:
            present, indexed = files.stamps(self._root), dict(db.execute("SELECT name, stamp FROM files"))
            if present != indexed:
                changed = (name for name in indexed | present if present.get(name) != indexed.get(name))
                while batch := list(islice(changed, FILES_PER_COMMIT)):
                    for name in batch:
                        self._store(db, name, present.get(name))
                    db.commit()
            yield db

    def _opened(self) -> AbstractContextManager[sqlite3.Connection]:
        key = hashlib.sha256(os.fsencode(f"{self._root} {relevance.encoder_name()}")).hexdigest()[:16]
        return private_database(home() / f"documents-{_FORMAT}-{key}.db", _SCHEMA)

    def _store(self, db: sqlite3.Connection, name: str, stamp: int | None) -> None:
        if old := [passage for (passage,) in db.execute("SELECT id FROM passages WHERE file = ?", (name,))]:
            self._meanings.forget(old)
        db.execute("DELETE FROM vectors WHERE id IN (SELECT id FROM passages WHERE file = ?)", (name,))
        db.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE file = ?)", (name,))
        db.execute("DELETE FROM passages WHERE file = ?", (name,))
        db.execute("DELETE FROM files WHERE name = ?", (name,))
        if stamp is None:
            return
        try:
            pages, problem = files.pages(self._root, name), None
        except files.Unreadable as error:
            pages, problem = [], str(error)
        db.execute("INSERT INTO files VALUES (?, ?, ?, ?)", (name, stamp, len(pages), problem))
        title = name.rpartition(".")[0]
        for number, page in enumerate(pages, 1):
            for text in files.pieces(page, PASSAGE_CHARACTERS):
                row = db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?)", (name, number, text)).lastrowid
                db.execute("INSERT INTO words (rowid, folded) VALUES (?, ?)", (row, _indexed(f"{title} {text}")))


def _ranked(by_words: dict[int, float], by_meaning: dict[int, float]) -> list[int]:
    """A passage whose vectors are still to come is taken to be as close as the closest that has them."""
    unknown = max(by_meaning.values(), default=0)
    scores = {passage: closeness for passage, closeness in by_meaning.items() if closeness >= UNRELATED}
    for passage, score in by_words.items():
        scores[passage] = by_meaning.get(passage, unknown) + score / (score + HALF_SURE)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _runs(text: str) -> list[str]:
    """The folded text in pieces, of which every second one is in a script without spaces."""
    return _UNSPACED.split(unicodedata.normalize("NFC", fold(text)))


def _indexed(text: str) -> str:
    return " ".join(" ".join(run) if at % 2 else run for at, run in enumerate(_runs(text)))


def _query_words(query: str) -> Iterator[str]:
    """Where words are not marked, each pair of characters stands for one."""
    for at, run in enumerate(_runs(query)):
        yield from map(" ".join, pairwise(run)) if at % 2 and len(run) > 1 else run.split()


def _known_name(db: sqlite3.Connection, file: str) -> str:
    """The exact name, or the only one that fits when case, accents, folders or the suffix are left out."""
    if db.execute("SELECT 1 FROM files WHERE name = ?", (file,)).fetchone():
        return file
    wanted = fold(file)
    fitting = []
    if not file.startswith(("..", "/", "~")):
        for (name,) in db.execute("SELECT name FROM files"):
            base = name.rpartition("/")[2]
            if wanted in map(fold, (name, name.rpartition(".")[0], base, base.rpartition(".")[0])):
                fitting.append(str(name))
    if len(fitting) > 1:
        raise LookupError(f"Several documents fit {file!r}. Give one of: {', '.join(fitting[:5])}.")
    if not fitting:
        raise LookupError(f"The folder has no document {file!r}. Use search_documents to find its name.")
    return fitting[0]
