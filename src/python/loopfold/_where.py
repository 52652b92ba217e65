"""Conditions, and the rows of a table that meet them."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Union

import numpy as np
import pandas as pd

from ._fields import FIRST_RUN, Path, Reader, named, path_to_run
from ._order import are_iso_dates, is_within, possible_readings
from ._schema import TABLES, Column, unknown
from ._store import Cells, Rows, Store
from ._values import natural_key, number_of

Where = Union[str, Iterable[str], Mapping[str, object], None]

_BOUNDS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

# The tables whose rows can be found without reading them: by whom, from where and how many.
_RANGES = {
    "observations": ("runs", "first_observation", "observation_count"),
    "samples": ("runs", "first_sample", "sample_count"),
    "threads": ("runs", "first_thread", "thread_count"),
    "breakdowns/functions/samples": ("runs", "first_function", "function_count"),
    "stats": ("configs", "first_stat", "stat_count"),
}


class _Condition(NamedTuple):
    key: str
    sign: str
    values: list[str]
    is_typed: bool  # as on the command line, where commas may separate values


def _texts_of(value: Any) -> list[str]:
    return [str(each) for each in (value if pd.api.types.is_list_like(value) else [value])]


def _parse(where: Where) -> list[_Condition]:
    if isinstance(where, Mapping):
        return [_Condition(key, "=", _texts_of(value), False) for key, value in where.items()]
    conditions = []
    for text in [where] if isinstance(where, str) else where or ():
        found = re.fullmatch(r"([^!<>=]+)(!=|<=|>=|==|=|<|>)(.*)", text, re.DOTALL)
        if not found:
            raise ValueError(f"a condition is KEY=VALUE, or has !=, <, <=, > or >=; not {text!r}")
        conditions.append(_Condition(found[1].strip(), found[2], [found[3]], True))
    return conditions


def _equal_texts(wanted: str, texts: set[str]) -> set[str]:
    """Only if none is spelt so, the whole numbers that equal it: night 42 is night 0042."""
    has_periods = are_iso_dates(texts - {""})
    found = {text for text in texts if text == wanted or (has_periods and is_within(text, wanted))}
    if found or not all(re.fullmatch("[0-9]*", text) for text in texts | {wanted}):
        return found
    return {text for text in texts if text and wanted and int(text) == int(wanted)}


def _texts_in_bound(test: _Condition, texts: set[str]) -> set[str]:
    bound, accepts = test.values[0].strip(), _BOUNDS[test.sign]
    choices = {frozenset(text for text in texts if accepts(read(text), read(bound)))
               for read in possible_readings(test.key, texts, bound)}
    if len(choices) != 1:
        raise ValueError(f"cannot order {test.key} against {bound!r} as the commands do. List the "
                         f"values that you want, from: {', '.join(sorted(texts, key=natural_key))}")
    return set(choices.pop())


def _meeting_texts(test: _Condition, texts: set[str], must_exist: bool) -> set[str]:
    if test.sign in _BOUNDS:
        return _texts_in_bound(test, texts - {""}) if texts - {""} else set()
    values = test.values
    if test.is_typed and not _equal_texts(values[0], texts):
        values = [value.strip() for value in values[0].split(",")]
    found: set[str] = set()
    for value in values:
        equal = _equal_texts(value, texts)
        if must_exist and not equal and (value or test.sign != "!="):
            raise unknown(test.key, value, sorted(texts - {""}, key=natural_key))
        found |= equal
    return texts - found if test.sign == "!=" else found


def _meeting_numbers(test: _Condition, cells: Cells) -> Cells:
    texts = test.values[0].split(",") if test.is_typed else test.values
    numbers = [number_of(text.strip()) if text.strip() else np.nan for text in texts]
    if None in numbers or (test.sign in _BOUNDS and not np.isfinite(np.array(numbers)).all()):
        raise ValueError(f"{test.key} is a number, and {','.join(texts)!r} is not")
    if test.sign in _BOUNDS:
        return np.asarray(_BOUNDS[test.sign](cells, numbers[0]))
    return np.asarray(pd.Series(cells).isin(numbers) != (test.sign == "!="))


def _meets(test: _Condition, cells: Any, must_exist: bool) -> Cells:
    """A value that no run has, or that is not in a closed set, is a slip of the pen."""
    if isinstance(cells, pd.Categorical):
        return np.asarray(cells.isin(list(_meeting_texts(test, set(cells.categories), True))))
    if cells.dtype != object:
        return _meeting_numbers(test, cells)
    return np.asarray(pd.Series(cells).isin(_meeting_texts(test, set(cells) - {None},
                                                           must_exist)))


def _run_keys(store: Store) -> dict[str, Column]:
    runs = TABLES["runs"]
    return {**TABLES["metrics"], **{key: runs[key] for key in ("name", "app", "config", "export")},
            **store.facts, **store.labels, "workers": runs["workers"]}


def _choose_runs(store: Store, conditions: list[_Condition]) -> Cells:
    keys, count = _run_keys(store), store.row_count("runs")
    reader, chosen = Reader(store, np.arange(count)), np.ones(count, dtype=bool)
    for test in conditions:
        column = keys[test.key]
        is_keyed = column.table.startswith("runs/")
        chosen &= _meets(test, store.read(column) if is_keyed else reader.read(named((column,))),
                         must_exist=True)
    return chosen


def _rows_of_runs(store: Store, table: str, fields: dict[str, Path], chosen: Cells) -> Rows:
    def owners(name: str) -> Cells:
        return store.read(TABLES["runs"][name], np.flatnonzero(chosen))

    to_run = path_to_run(table)
    if to_run is not None and FIRST_RUN in to_run:
        chosen = np.isin(np.arange(store.row_count("configs")), owners("config"))
        to_run = to_run[:-1]
    if table in _RANGES and store.row_count(table):
        owner, *names = _RANGES[table]
        firsts, counts = (store.read(TABLES[owner][name], np.flatnonzero(chosen)) for name in names)
        skipped = firsts - (np.cumsum(counts) - counts)
        return np.asarray(np.arange(counts.sum()) + np.repeat(skipped, counts))
    rows = np.arange(store.row_count(table))
    if to_run is not None:
        kept = chosen[Reader(store, rows).follow(to_run)]
    elif table in ("exports", "freshness"):
        exports = rows if table == "exports" else store.read(TABLES[table]["export"])
        kept = np.isin(exports, owners("export"))
    elif "app" in fields:
        kept = pd.Series(Reader(store, rows).read(fields["app"])).isin(owners("app")).to_numpy()
    else:
        return rows
    return np.flatnonzero(kept)


def choose_rows(store: Store, table: str, fields: dict[str, Path], where: Where) -> Rows:
    """Keys of runs choose as `export --where` does. Any other key is a column of the table."""
    conditions, keys = _parse(where), _run_keys(store)
    for test in conditions:
        if test.key not in keys and test.key not in fields:
            raise unknown("label, fact or column", test.key,
                          dict.fromkeys([*store.labels, *fields, *store.facts]))
    chosen = _choose_runs(store, [test for test in conditions if test.key in keys])
    if chosen.all():
        rows: Rows = np.arange(store.row_count(table))
    else:
        rows = _rows_of_runs(store, table, fields, chosen)
    for test in conditions:
        if test.key not in keys:
            rows = rows[_meets(test, Reader(store, rows).read(fields[test.key]), must_exist=False)]
    return rows
