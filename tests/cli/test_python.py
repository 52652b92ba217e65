"""The Python module, as pip installs it outside the checkout, against `loopfold export`."""

import importlib
import itertools
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

import detail
import released
from campaigns import build, report, sweep
from support import PROGRAM, ROOT, SHARED, cases, loopfold, needs_shared, write

SOURCE = ROOT / "src/python"
SCHEMA = (SOURCE / "loopfold/schema.tsv").read_text()
COLUMNS = [line.split("\t") for line in SCHEMA.splitlines()[1:]]
TABLES = list(dict.fromkeys(table for table, *_, successor in COLUMNS if not successor))
METRICS = [name for table, name, *_ in COLUMNS if table == "metrics"]


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-deps",
                    "--no-build-isolation", "--target", folder / "site",
                    shutil.copytree(SOURCE, folder / "source")], check=True)
    shutil.rmtree(folder / "source")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder / "site")
        imported = importlib.import_module("loopfold")
    assert (folder / "site/loopfold/py.typed").samefile(Path(imported.__file__).parent / "py.typed")
    return imported


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    return sweep(tmp_path_factory.mktemp("sweep"), scaling={"over": "threads"},
                 compare={"by": "variant", "baseline": "old"})


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    store = tmp_path_factory.mktemp("profiles") / "store.h5"
    loopfold("aggregate", ROOT / "data/made-up", ROOT / "data/amg-compare.txt", "-o", store)
    return store


def check_table(module, store, table, where=()):
    options = ["export", store, "--table", table, *(f"--where={each}" for each in where), "--to"]
    frame = module.read_table(store, table, where=where)
    frame = frame.drop(columns=METRICS) if table == "runs" else frame
    assert list(frame) == loopfold(*options, "tsv", "--top=1").stdout.split("\n")[0].split("\t")
    rows = json.loads(loopfold(*options, "json").stdout)
    assert len(frame) == len(rows), table
    for name in frame:
        expected = [row[name] for row in rows]
        if name == "issues":
            assert [bits and bits.count(";") + 1 for bits in frame[name]] == [
                bits and bin(int(bits)).count("1") or ("" if bits == 0 else None)
                for bits in expected]
        elif frame[name].dtype.kind in "if":
            expected = [np.nan if value in ("", None) else float(value) for value in expected]
            np.testing.assert_allclose(frame[name], expected, rtol=1e-15, err_msg=f"{table}/{name}")
        else:
            assert list(frame[name]) == expected, f"{table}/{name}"
    return len(rows)


def test_its_schema_and_version_are_those_of_the_program():
    printed = subprocess.check_output(Path(PROGRAM).parent / "tests/dump_schema", text=True)
    assert SCHEMA == printed, "run build/tests/dump_schema > src/python/loopfold/schema.tsv"
    version = re.search(r'^version = "(.*)"', (SOURCE / "pyproject.toml").read_text(), re.M)[1]
    assert version in loopfold("--version").stdout.split()


@pytest.fixture(scope="module")
def with_detail(tmp_path_factory):
    folder = tmp_path_factory.mktemp("detail")
    spot = detail.Spot("f", 1, 4, ["a[i] = 0;"], [detail.NOT_VECTORIZED],
                       [(1, [detail.Frame("main", "a.c:3")])])
    for name, content in detail.experiment([spot], flags={"heat.c": "-O2"}).items():
        write(folder / "run" / name, content)
    loopfold("aggregate", folder / "run", "-o", folder / "s.h5")
    return folder / "s.h5"


@pytest.mark.parametrize("table", TABLES)
def test_a_table_is_what_export_gives(module, campaign, profiles, with_detail, table):
    rows = check_table(module, profiles, table) + check_table(module, campaign, table)
    rows = rows or check_table(module, with_detail, table)
    assert rows or table == "removed"
    check_table(module, profiles, table, ["app=wave", "workers>1"])
    check_table(module, campaign, table, ["variant!=same", "repeat=1"])


@pytest.mark.parametrize("name", cases(["format-1", "format-2"], ["format-1-experiments"]))
def test_so_is_every_table_of_a_released_store(module, tmp_path, name):
    store = released.unpack(name, tmp_path)
    assert sum(check_table(module, store, table) for table in [*TABLES, "modules"]) > 1000
    assert sum(check_table(module, store, table, ["workers>=2"]) for table in TABLES) > 100


@needs_shared
def test_so_is_every_table_of_real_experiments(module, tmp_path):
    store = tmp_path / "all.h5"
    loopfold("aggregate", SHARED / "experiments", "-o", store, "--allow-rejected")
    assert sum(check_table(module, store, table) for table in TABLES) > 10000
    for condition in ("date<=2024-03", "load_balance<0.9", "cpu="):
        assert check_table(module, store, "runs", [condition])


def test_bounds_order_dates_and_versions_as_in_export(module, tmp_path):
    store = build(tmp_path, "{day}/{version}.tsv", {
        f"{day}/{gcc}.tsv": report([("k.c:1-5", 10 + number)], 1) for number, (day, gcc)
        in enumerate((("30-01-2026", "1.8"), ("31-01-2026", "1.9"), ("01-02-2026", "1.10")))})
    for condition in ("day>30-01-2026", "day>=2026-01-31", "version>=1.9"):
        assert len(module.read_table(store, "runs", where=condition)) == 2
        assert check_table(module, store, "runs", [condition])


VALUES = {
    "size": ["900", "512K", "2M"], "threads": ["1", "2", "16"], "n": ["100000", "2000000", "64"],
    "gcc": ["1.8", "1.9", "1.10"], "dt": ["0.25", "0.5", "1"], "tolerance": ["1e-3", "1e-6", "1"],
    "release": ["2.0-rc1", "2.0", "2.0.1"], "variant": ["v9", "v10", "v11"],
    "night": ["310126", "010226", "020226"], "day": ["01-02-2026", "02-01-2026", "03-01-2026"],
    "run_date": ["2026-01-31", "2026-02-01", "2026-02-01_b"], "clock": ["800MHz", "1GHz", "2GHz"],
    "commit": ["f3a91c2", "1234e56", "0b77e10"], "build": ["0041", "0042", "0100"],
    "stamp": ["31012026", "01022026", "02022026"], "python": ["py3.9", "py3.10", "py3.12"]}


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    inputs = [{"path": write(folder / f"{run}.tsv", report([("k.c:1-5", 10 + run)], 1)).name,
               "labels": {key: values[run] for key, values in VALUES.items()}} for run in range(3)]
    job = write(folder / "job.json", {"inputs": inputs})
    loopfold("aggregate", "-j", job, "-o", folder / "s.h5")
    return folder / "s.h5"


@pytest.mark.parametrize("key", VALUES)
def test_it_chooses_the_runs_that_the_commands_do_or_refuses(module, labelled, key):
    refused = set()
    for sign, value in itertools.product((">=", "<", "="), [*VALUES[key], "42", "1.1", "2026-02"]):
        try:
            chosen = set(module.read_table(labelled, "runs", f"{key}{sign}{value}")["export"])
        except ValueError:
            refused |= {value} & set(VALUES[key])
            continue
        done = loopfold("runs", labelled, "--where", f"{key}{sign}{value}", "--format", "json",
                        status=None)
        assert chosen == {row["export"] for row in json.loads(done.stdout or "[]")}, (sign, value)
    assert not refused or key not in ("threads", "n", "tolerance", "variant", "build")


def test_runs_have_their_metrics_and_other_tables_the_facts_on_request(module, profiles):
    assert module.read_table(profiles, "runs", "app=wave")["load_balance"].notna().all()
    assert "command" not in module.read_table(profiles, "stats")
    assert module.read_table(profiles, "stats", "app=wave", ["loop", "command"])["command"].all()


def test_labels_named_like_columns_are_told_apart_as_in_export(module, tmp_path):
    labels = {"kind": "a", "time_s": "b", "sample_period_s": "c", "workers": "2"}
    write(tmp_path / "a.tsv", report([("k.c:1-5", 10)], 1))
    loopfold("aggregate", "-j", write(tmp_path / "job.json", {
        "output": "store.h5", "inputs": [{"path": "a.tsv", "labels": labels}]}))
    with h5py.File(tmp_path / "store.h5", "a") as file:
        file["runs/labels/mine"] = [1]
    for table in ("runs", "samples", "stats", "configs", "metrics"):
        assert check_table(module, tmp_path / "store.h5", table)


def test_labels_are_numbers_and_closed_sets_categories(module, campaign):
    frame = module.read_table(campaign, "compare")
    assert frame["threads"].dtype == np.int64 and set(frame["variant"]) == {"new", "same"}
    assert list(frame["verdict"].cat.categories[:3]) == ["same", "slower", "faster"]


@pytest.mark.parametrize("values, expected", [
    (["0.25", "0.5"], [0.25, 0.5]), (["007", "010"], [7, 10]), (["0.50", "0.75"], [0.5, 0.75]),
    (["1.10", "1.9"], ["1.10", "1.9"]), (["01", "1"], ["01", "1"]), (["1", "nan"], ["1", "nan"]),
    (["1234e56", "7654321"], ["1234e56", "7654321"]), (["1e-3", "1e-6"], [1e-6, 1e-3])])
def test_a_label_is_a_number_only_if_that_loses_nothing(module, tmp_path, values, expected):
    store = build(tmp_path, "{size}.tsv", {f"{value}.tsv": report([("k.c:1-5", 10 + number)], 1)
                                           for number, value in enumerate(values)})
    assert sorted(module.read_table(store, "runs")["size"]) == expected


def test_conditions_on_runs_and_on_columns(module, campaign):
    columns = ["threads", "loop", "speedup"]
    found = module.read_table(campaign, "compare", columns=columns,
                              where={"threads": [4, 8], "verdict": "slower", "kind": "loop"})
    assert list(found) == columns
    assert found.round(2).values.tolist() == [[4, "solve.c:10", 0.77], [8, "solve.c:10", 0.77]]
    pd.testing.assert_frame_equal(found, module.read_table(
        campaign, "/compare", ["threads>2", "speedup<0.9", "loop!=<application>"], columns))
    assert module.read_table(campaign, "compare", "verdict=moved").empty
    assert module.read_table(campaign, "samples", ["threads>8"]).empty


def test_only_the_rows_and_columns_asked_for_are_read(module, campaign, monkeypatch):
    cells = {}
    read = h5py.Dataset.__getitem__

    def counting(dataset, *arguments, **options):
        found = read(dataset, *arguments, **options)
        cells[dataset.name] = cells.get(dataset.name, 0) + np.size(found)
        return found

    monkeypatch.setattr(h5py.Dataset, "__getitem__", counting)
    frame = module.read_table(campaign, "observations", {"variant": "new", "threads": 2}, "time_s")
    assert len(frame) == 16
    assert {name: count for name, count in cells.items() if not name.startswith("/runs")} == {
        "/observations/time_s": 16}


@pytest.mark.parametrize("arguments, message", [
    ({"table": "stat"}, "did you mean 'stats'"),
    ({"columns": ["median"]}, "did you mean 'median_s'"),
    ({"where": {"varient": "new"}}, "did you mean 'variant'"),
    ({"where": {"variant": "nwe"}}, "new, old, same"),
    ({"where": "kind=lop"}, "did you mean 'loop'"),
    ({"where": "threads>many"}, "cannot order threads"),
    ({"where": "median_s>long"}, "median_s is a number"),
    ({"table": "modules"}, "breakdowns/modules/samples"),
    ({"where": "threads"}, "KEY=VALUE")])
def test_a_slip_is_named(module, campaign, arguments, message):
    with pytest.raises(ValueError, match=message):
        module.read_table(campaign, **arguments)


@pytest.mark.parametrize("attribute, value, message", [
    ("format", "other", "not a loopfold store"), ("format_version", 99, "has format 99")])
def test_another_format_is_refused(module, campaign, tmp_path, attribute, value, message):
    with h5py.File(shutil.copy(campaign, tmp_path), "a") as file:
        file.attrs[attribute] = value
    with pytest.raises(ValueError, match=message):
        module.read_table(tmp_path / campaign.name)


def test_a_cube_has_a_dimension_for_each_label_that_varies(module, campaign):
    cube = module.to_xarray(campaign)
    assert dict(cube.sizes) == {"threads": 4, "variant": 3, "loop": 8}
    assert cube["median_s"].sel(variant="new", threads=4, loop="solve.c:10") == 26
    assert np.isnan(cube["median_s"].sel(variant="new", threads=1, loop="wait.c:1"))
    repeats = module.to_xarray(campaign, "samples", {"variant": "old"}, "time_s")["time_s"]
    assert list(repeats.sel(threads=2, loop="solve.c:10")) == [39.6, 40, 40.4]
    verdicts = module.to_xarray(campaign, "compare")["verdict"]
    assert verdicts.sel(variant="new", threads=1, loop="solve.c:10") == "slower"
    with pytest.raises(ValueError, match="take stats"):
        module.to_xarray(campaign, "runs")


def test_configs_that_no_label_tells_apart_are_a_dimension(module, profiles):
    cube = module.to_xarray(profiles, where="app=nbody", table="breakdowns/functions/stats")
    assert list(cube.sizes) == ["config", "part"] and cube.sizes["config"] == 2
    assert list(module.to_xarray(profiles, where="app=wave", columns="median_s").sizes)[1:] == [
        "loop"]
