"""The readers against public reports and experiments, and what an independent parser read."""

import csv
import shutil

import numpy as np
import pandas as pd
import pytest
from reading import aggregate, observations
from support import SHARED, loopfold, needs_shared, table

pytestmark = needs_shared
EXPERIMENTS = SHARED / "experiments"
REPORTS = {"amg-loops.txt": 134, "amg-compare.txt": 1571, "qmckl-scaling.txt": 304,
           "miniqmc-loops.md": 49, "gromacs-scaling.txt": 679}
SCALING = ["lu-mz-scaling", "lu-mz-hybrid-scaling", "sobel-scaling"]


def expected(path):
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False, quoting=csv.QUOTE_NONE)


@pytest.mark.parametrize("name", REPORTS)
def test_every_cell_of_a_text_report_is_stored(tmp_path, name):
    found = observations(aggregate(tmp_path, SHARED / "reports" / name)[0])
    wanted = expected((SHARED / "reports" / "expected" / name).with_suffix(".tsv"))
    assert len(found) == len(wanted) == REPORTS[name]
    found, wanted = (rows.sort_values("run", kind="stable") for rows in (found, wanted))
    for key in ["run", "module", "file"]:
        assert list(found[key]) == list(wanted[key]), key
    assert list(found.symbol) == list(wanted.function)
    assert list(found.level) == list(wanted.level.replace("", "unknown"))
    for mine, theirs in zip(found.regions, wanted.regions):
        assert not theirs or set(mine.split(",")) == set(theirs.replace(",", " ").split())
    for key in ["asm_id", "first_line", "last_line", *wanted.columns[12:]]:
        missing = "-1" if found[key].dtype.kind == "i" else "nan"
        values = wanted[key].replace("", missing).astype(float).astype(found[key].dtype)
        np.testing.assert_array_equal(found[key], values, key)


def pages_only(source, target):
    return shutil.copytree(source, target, copy_function=shutil.copyfile, ignore=(
        shutil.ignore_patterns("shared", "OTTER", "static_data", "*.json", "*.txt")))


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return aggregate(tmp_path_factory.mktemp("all"), EXPERIMENTS, status=3)[0]


def experiment_names(store):
    return table(store, "exports").path.str.extract(r"experiments/([^/]+)")[0]


def runs_of(store, name):
    runs = table(store, "runs")
    return runs[experiment_names(store).to_numpy()[runs.export] == name]


def observations_of(store, name):
    return observations(store)[table(store, "observations").run.isin(runs_of(store, name).index)]


def test_every_loop_on_a_page_is_stored_once(store):
    wanted = expected(EXPERIMENTS / "expected.tsv").astype({"asm_id": int, "time_s": float})
    assert len(wanted) == 2604
    for name, rows in wanted.groupby("experiment"):
        keys = ["run", "asm_id", "module"] if rows.module.any() else ["run", "asm_id"]
        both = rows.merge(observations_of(store, name), "left", keys, validate="one_to_one")
        np.testing.assert_allclose(both.time_s_y, both.time_s_x, 1e-7, 0.005, err_msg=name)


def test_three_ranks_give_the_same_store(store, tmp_path):
    other = aggregate(tmp_path, EXPERIMENTS, ranks=3, status=3)[0]
    for name in ["exports", "runs", "runs/labels", "runs/facts", "sites", "observations", "loops",
                 "samples", "configs", "stats", "scaling", "compare",
                 "breakdowns/categories/samples", "breakdowns/modules/samples"]:
        pd.testing.assert_frame_equal(table(store, name), table(other, name), check_exact=True)


def test_untidy_experiments(store):
    exports = table(store, "exports").set_index(experiment_names(store))
    assert exports.index.is_unique and len(exports) == 31
    rejected = exports[exports.status != "ok"]
    assert list(rejected.index) == ["failed-2.20", "failed-2.21"]
    assert all("LProf did not finish" in message for message in rejected.message)
    assert list(runs_of(store, "no-loops-2.19").observation_count) == [0]
    repeats = runs_of(store, "kernel-stability")
    assert len(repeats) == 31 and repeats.config.nunique() == 1
    assert len(runs_of(store, "lbm-stale-runs")) == 1
    assert list(runs_of(store, "kernel-aocc-two-pages").observation_count) == [2]
    series = table(store, "series")
    assert list(series[series["mode"] == "weak"].base_config) == \
        [runs_of(store, "sobel-weak-scaling").config.iloc[0]]


def test_hybrid_runs_have_their_launched_layout(store):
    runs = runs_of(store, "lu-mz-hybrid-scaling")
    labels = table(store, "runs/labels").loc[runs.index]
    layouts = dict(zip(runs.name, labels.processes + "x" + labels.threads))
    assert [layouts[name] for name in ["run_0", "R8x2", "R10x16"]] == ["1x1", "8x2", "10x16"]


@pytest.mark.parametrize("name", SCALING)
def test_efficiency_agrees_with_the_page(store, name):
    rows = observations_of(store, name).assign(run=table(store, "observations").run)
    rows["config"] = table(store, "runs").config.to_numpy()[rows.run]
    versions = rows.groupby("loop").apply(lambda loop: len(set(zip(loop.module, loop.asm_id))))
    rows = rows[rows.loop.isin(versions.index[versions == 1])]
    both = rows.dropna(subset="reported_efficiency").merge(table(store, "scaling"),
                                                           on=["config", "loop"])
    both = both[both.status == "ok"]
    assert len(both) > 0
    np.testing.assert_allclose(both.efficiency, both.reported_efficiency, rtol=1e-6, atol=0.00501)


def test_shifted_lines_match_loop_for_loop(store):
    before, after = (observations_of(store, name).sort_values(["first_line", "last_line", "level"])
                     for name in ["kernel-opt2", "kernel-opt3"])
    assert len(before) == 6 and list(before.loop) == list(after.loop)
    assert 22 in set(abs(before.first_line.to_numpy() - after.first_line.to_numpy()))


@pytest.mark.parametrize("name", ["mnist-python3.9", "lbm-stale-runs", "kernel-opt2", "minixyce-2"])
def test_the_page_and_the_csv_give_the_same_places(tmp_path, name):
    page, = (EXPERIMENTS / name).glob("RESULTS/*/loops_index.html")
    profile, = (EXPERIMENTS / name).glob("shared/*/lprof_loops.csv")
    keys = ["module", "asm_id", "file", "first_line", "last_line", "partial", "symbol"]
    # For an outer loop, a page may add the lines of the loops inside it.
    leaves = "level in ['Single', 'Innermost']"
    paged, listed = (set(observations(aggregate(tmp_path, path)[0]).query(leaves)[keys]
                         .itertuples(index=False)) for path in (page, profile))
    assert paged and paged <= listed


@pytest.mark.parametrize("name", ["sobel-weak-scaling", "sobel-scaling", "bt-mz", "kernel-opt2"])
def test_pages_alone_describe_the_runs_alike(store, tmp_path, name):
    copy = tmp_path / "pages.h5"
    loopfold("aggregate", pages_only(EXPERIMENTS / name, tmp_path / name), "-o", copy)
    whole, runs = runs_of(store, name), table(copy, "runs")
    for key in ["name", "app", "workers"]:
        assert list(runs[key]) == list(whole[key])
    for key in ["total_time_s", "profiled_time_s"]:
        np.testing.assert_allclose(runs[key], whole[key], atol=0.00501)
    facts = table(store, "runs/facts").loc[whole.index]
    for key in ["host", "date", "cpu", "compiler", "compiler_flags", "maqao_version"]:
        assert list(table(copy, "runs/facts")[key]) == list(facts[key]), key
