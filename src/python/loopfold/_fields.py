"""The columns that a table has once names and labels are joined in, as `export` lays them out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ._schema import TABLES, Column
from ._store import Cells, Rows, Store
from ._values import as_numbers

# Where a value comes from: columns of row numbers to follow, then the column that has it.
Path = tuple[Column, ...]

# Stands for a config's first run, whose labels are the config's.
FIRST_RUN = Column("configs", "", "row", "runs", 1)

_JOINED = {
    "run": ("export", "config", "workers"),
    "config": ("workers",),
    "series": ("base_config",),
    "comparison": ("base_config",),
    "loop": ("kind", "function", "file", "first_line", "last_line"),
    "part": ("kind", "module", "category"),
    "site": ("loop", "module", "function", "file", "first_line", "last_line", "regions", "level"),
}


def _step(path: Path, name: str) -> Path:
    return (*path, TABLES[path[-1].detail][name])


def named(path: Path) -> Path:
    """A name in place of a row number."""
    if path[-1].kind != "row":
        return path
    return _step(path, {"exports": "path", "shared_texts": "text"}.get(path[-1].detail, "name"))


def path_to_run(table: str) -> Path | None:
    """To the run whose labels a row has, if it has any."""
    own = TABLES[table]
    if table in ("runs", "metrics"):
        return ()
    if "run" in own:
        return (own["run"],)
    if table == "configs":
        return (FIRST_RUN,)
    return (own["config"], FIRST_RUN) if "config" in own else None


def _own_fields(table: str) -> dict[str, Path]:
    own, runs = TABLES[table], TABLES["runs"]
    first = next(iter(own.values()))
    fields: dict[str, Path] = {}
    if "app" in own:
        fields["app"] = (own["app"],)
    elif first.kind == "row" and "app" in TABLES[first.detail]:
        fields["app"] = _step((first,), "app")
    if table == "metrics":
        for name in ("app", "name", *_JOINED["run"]):
            fields["run" if name == "name" else name] = named((runs[name],))
    for column in own.values():
        if column.name != "site":
            fields.setdefault(column.name, named((column,)))
        for name in _JOINED.get(column.name, ()) if column.kind == "row" else ():
            if name not in own:
                fields.setdefault(name, named(_step((column,), name)))
    return fields


def _add_keyed(fields: dict[str, Path], table: str, columns: Iterable[Column], prefix: str) -> None:
    """A label or a fact whose name is taken gets the prefix."""
    to_run = path_to_run(table)
    for column in columns:
        name = column.name
        if to_run is None or (name in fields and name in ("app", "workers")):
            continue
        if name == "repeat" and FIRST_RUN in to_run:
            continue
        while name in fields:
            name = prefix + name
        fields[name] = (*to_run, column)


def fields_of(store: Store, table: str, with_facts: bool = False) -> dict[str, Path]:
    """The table of runs always has the facts, and the metrics too."""
    fields = _own_fields(table)
    _add_keyed(fields, table, store.labels.values(), "label_")
    if with_facts or table == "runs":
        _add_keyed(fields, table, store.facts.values(), "fact_")
    if table == "runs":
        _add_keyed(fields, table, TABLES["metrics"].values(), "metric_")
    return fields


def _names_of_bits(cells: Cells, names: list[str]) -> Cells:
    """As in "calls;gather_scatter", and None where the cell is missing."""
    distinct, places = np.unique(cells, return_inverse=True)
    texts = [";".join(name for bit, name in enumerate(names) if cell >> bit & 1) if cell >= 0
             else None for cell in distinct]
    return np.array(texts, dtype=object)[places]


class Reader:
    """Reads fields for some rows of a table, and each column of row numbers only once."""

    def __init__(self, store: Store, rows: Rows) -> None:
        self._store = store
        self._followed: dict[Path, Rows] = {(): rows}

    def follow(self, path: Path) -> Rows:
        if path not in self._followed:
            rows = self.follow(path[:-1])
            if path[-1] == FIRST_RUN:
                configs = self._store.read(TABLES["runs"]["config"])
                self._followed[path] = np.unique(configs, return_index=True)[1][rows]
            else:
                self._followed[path] = self._store.read(path[-1], rows)
        return self._followed[path]

    def read(self, path: Path) -> Any:
        rows, column = self.follow(path[:-1]), path[-1]
        if column.table.startswith("runs/"):
            # By all runs, so that a label's type does not depend on which are chosen.
            return as_numbers(column.name, self._store.read(column))[rows]
        cells: Cells = self._store.read(column, rows)
        if column.kind == "enum":
            return pd.Categorical.from_codes(cells, column.detail.split(","))
        if column.kind == "bits":
            return _names_of_bits(cells, column.detail.split(","))
        if column.kind == "integer" and np.any(cells == -1):
            return np.where(cells == -1, np.nan, cells)
        return cells
