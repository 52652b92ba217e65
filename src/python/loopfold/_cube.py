"""A table of a store as a cube of labels by loops."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

import pandas as pd

from ._fields import fields_of
from ._schema import TABLES
from ._store import open_store
from ._tables import listed, read_fields, table_named
from ._values import natural_key
from ._where import Where

if TYPE_CHECKING:
    import xarray


def _choose_dimensions(owners: pd.DataFrame, labels: list[str], names: list[str]) -> list[str]:
    """The labels that tell the runs or configs apart; where they cannot, their names."""
    def distinct(keys: list[str]) -> int:
        return len(owners[keys].drop_duplicates()) if keys else 1

    chosen: list[str] = []
    for label in sorted(labels, key=lambda key: (key != "app", owners[key].dtype.kind == "O")):
        is_complete = owners[label].notna().all()
        if is_complete and distinct([*chosen, label]) > distinct(chosen):
            chosen.append(label)
    if distinct(chosen) >= len(owners):
        return chosen
    return [name for name in names if distinct([name]) > 1]


def to_xarray(path: str | os.PathLike[str], table: str = "stats", where: Where = None,
              columns: str | Iterable[str] | None = None) -> xarray.Dataset:
    """A table with a dimension for each label that varies, and then "loop" or "part".

    The variables are `columns`: by default, the table's own figures. A label that only repeats
    what others say is no dimension. What was not run or not sampled is NaN. This needs xarray.
    """
    table = table_named(table)
    own = TABLES[table]
    parts = [name for name in ("loop", "part") if name in own]
    if not parts or not own.keys() & {"run", "config"}:
        raise ValueError(f"/{table} has no row for each loop or part of a run or config; "
                         "take stats, samples, scaling or compare")
    figures = listed([name for name, column in own.items() if column.kind != "row"]
                     if columns is None else columns)
    names = ["app", "export", "run"] if "run" in own else ["app", "config"]
    with open_store(path) as store:
        fields = fields_of(store, table)
        labels = ["app", *(name for name, to in fields.items() if to[-1].table == "runs/labels")]
        # Functions of one name in two modules are two parts.
        modules = ["module"] if parts == ["part"] else []
        frame = read_fields(store, table, fields, where, names + labels + parts + modules + figures)
    if modules:
        is_shared = frame.groupby(["app", "part"])["module"].transform("nunique") > 1
        frame.loc[is_shared, "part"] += " (" + frame.loc[is_shared, "module"] + ")"
    keys = _choose_dimensions(frame.drop_duplicates(names), labels, names) + parts
    if frame.duplicated(keys).any():
        raise ValueError(f"a config is in several groups of /{table}; choose one with `where`")
    values = frame.set_index(keys)[[name for name in figures if name not in keys]]
    cube: xarray.Dataset = values.astype(
        {name: object for name in values.select_dtypes("category")}).to_xarray()
    return cube.reindex({key: sorted(frame[key].unique(), key=natural_key) for key in keys
                         if frame[key].dtype.kind == "O"})
