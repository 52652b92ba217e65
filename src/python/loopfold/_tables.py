"""A table of a store as a DataFrame."""

from __future__ import annotations

import os
from collections.abc import Iterable

import pandas as pd

from ._fields import Path, Reader, fields_of
from ._schema import TABLES, unknown
from ._store import Store, open_store
from ._where import Where, choose_rows


def table_named(table: str) -> str:
    name = table.removeprefix("/")
    if name not in TABLES:
        raise unknown("table", table, TABLES)
    return name


def read_fields(store: Store, table: str, fields: dict[str, Path], where: Where,
                names: list[str]) -> pd.DataFrame:
    for name in names:
        if name not in fields:
            raise unknown("column", name, fields)
    rows = choose_rows(store, table, fields, where)
    reader = Reader(store, rows)
    return pd.DataFrame({name: reader.read(fields[name]) for name in names},
                        index=pd.RangeIndex(len(rows)), copy=False)


def listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _read_effects(path: str | os.PathLike[str], where: Where,
                  columns: str | Iterable[str] | None) -> pd.DataFrame:
    if where is not None:
        raise ValueError("the stored effects are of all runs; to choose some, use "
                         "`loopfold effects --where`")
    with open_store(path) as store:
        frame = pd.DataFrame(store.read_digest("effects"))
    wanted = list(frame.columns) if columns is None else listed(columns)
    for name in wanted:
        if name not in frame:
            raise ValueError(f"the effects have no column {name!r}")
    return frame[wanted]


def read_table(path: str | os.PathLike[str], table: str = "stats", where: Where = None,
               columns: str | Iterable[str] | None = None) -> pd.DataFrame:
    """The rows and columns of `loopfold export --table TABLE`, with names and labels joined in.

    `where` is a condition such as "threads>=8", a list of them, or a mapping from keys to a value
    or a list of values. A key is what --where takes, or else a column, such as "verdict". Only
    those rows, and only `columns`, are read. `columns` may also name facts, such as "compiler".
    The table "runs" has the facts and the metrics anyway.

    Numeric labels are numbers, and closed sets are categories. A missing number is NaN, and a
    missing text "". An unknown table, column, key or label value raises ValueError.

    The table "effects" has the whole run's rows of `loopfold effects`, and takes no `where`.
    """
    if table.strip("/") in ("effects", "digest/effects"):
        return _read_effects(path, where, columns)
    table = table_named(table)
    with open_store(path) as store:
        fields = fields_of(store, table, with_facts=columns is not None)
        return read_fields(store, table, fields, where,
                           listed(fields if columns is None else columns))
