"""The tables of the newest format, from schema.tsv, which a test writes from the C schema."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from importlib import resources
from typing import NamedTuple


class Column(NamedTuple):
    table: str
    name: str
    kind: str  # text, enum, bits, row, flag, integer or real
    detail: str  # the table that a row number points at, or the names of an enum or of the bits
    since: int  # the format that brought it
    successor: str = ""  # the table that has taken the place of its own since format 3, if any


def _read_tables() -> dict[str, dict[str, Column]]:
    tables: dict[str, dict[str, Column]] = {}
    lines = (resources.files(__package__) / "schema.tsv").read_text(encoding="utf-8").splitlines()
    for table, name, kind, detail, since, successor in (line.split("\t") for line in lines[1:]):
        column = Column(table, name, kind, detail, int(since), successor)
        tables.setdefault(table, {})[name] = column
    return tables


TABLES = _read_tables()
NEWEST_FORMAT = max(column.since for table in TABLES.values() for column in table.values())


def unknown(what: str, word: str, choices: Iterable[str]) -> ValueError:
    """The error for a word that is none of the choices."""
    most = 40
    names = list(choices)
    nearest = difflib.get_close_matches(word, names, 1)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else "."
    listed = ", ".join(names[:most]) + (", ..." if len(names) > most else "")
    return ValueError(f"there is no {what} {word!r}{hint} Choose from: {listed}")
