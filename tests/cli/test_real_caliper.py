"""The public Caliper profiles of ../shared, against what Caliper's own reader gives."""

import csv
import tarfile
from collections import defaultdict

import pytest

from caliper import is_within
from ledgers import assert_adds_up
from support import SHARED, loopfold, needs_shared, query, table

pytestmark = needs_shared
FOLDER = SHARED / "caliper"


def fold(folder, name):
    loopfold("aggregate", FOLDER / f"{name}.tar.xz", "-o", folder / f"{name}.h5")
    return folder / f"{name}.h5"


def test_the_rows_are_those_of_calipers_reader(tmp_path):
    expected = defaultdict(list)
    with open(FOLDER / "expected.tsv", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            expected[row["file"]].append((row["path"], row["attribute"], float(row["value"])))
    for name in ("lulesh", "rajaperf", "sorting"):
        with tarfile.open(FOLDER / f"{name}.tar.xz") as archive:
            for member in archive:
                if member.name in expected:
                    archive.extract(member, tmp_path / "in")
    store = tmp_path / "s.h5"
    loopfold("aggregate", tmp_path / "in", "-o", store)
    runs, samples = table(store, "runs"), table(store, "breakdowns/functions/samples")
    samples["path"] = table(store, "breakdowns/functions/parts")["name"].replace(
        "<rest>", "").to_numpy()[samples["part"]]
    assert len(runs) == len(expected) == 50
    for run, path in enumerate(table(store, "exports")["path"][runs["export"]]):
        own = samples[samples["run"] == run].set_index("path")
        ranks, total_s = runs["stated_processes"][run], runs["total_time_s"][run]
        for region, attribute, value in expected[path.split("/in/")[-1]]:
            inside = [name for name in own.index if is_within(name, region)]
            # The rest is what the regions' floats leave of the run, so it is as coarse as they are.
            near = {"rel": 1e-6, "abs": 4e-6 if region else 4e-6 + 1.2e-6 * total_s}
            if attribute.endswith(".ns"):
                assert own["time_s"][region] == pytest.approx(value / 1e9, **near), (path, region)
            elif attribute.startswith("sum#"):
                assert own["time_s"][inside].sum() == pytest.approx(value / ranks, **near), path
            elif region and len(inside) == 1:
                assert own["max_time_s"][region] == pytest.approx(value, **near), (path, region)
            else:
                assert value <= total_s
    assert assert_adds_up(query("explain", store), within_s=1e-5)


def test_lulesh_is_a_weak_series(tmp_path):
    rows = query("scaling", fold(tmp_path, "lulesh"), "--over", "processes", "--weak")
    assert {row["workers"]: row["time_s"] for row in rows if row["kind"] == "application"
            } == pytest.approx({27: 47.2, 64: 55.1, 125: 56.3, 216: 42.8, 343: 52.6}, abs=0.07)


@pytest.mark.parametrize("drafts", [False, True])
def test_on_rajaperf_only_some_kernels_depend_on_the_compiler(tmp_path, drafts):
    store = fold(tmp_path, "rajaperf")
    if drafts:
        loopfold("init", FOLDER / "rajaperf.tar.xz", cwd=tmp_path)
        loopfold("aggregate", "-j", "loopfold.json", "-o", store, "--force", cwd=tmp_path)
        assert table(store, "configs")["run_count"].tolist() == [10] * 5
    rows = query("effects", store, "--of", "function")
    assert sorted((row["factor"], row["verdict"]) for row in rows if row["kind"] == "application"
                  ) == [("compiler", "same")] + [("flags", "same")] * 3
    changed = [row for row in rows if row["verdict"] in ("faster", "slower")]
    assert {row["factor"] for row in changed} == {"compiler"}
    assert {"Apps_FIR", "Lcals_DIFF_PREDICT", "Polybench_GEMM"} < {
        row["function"].split("/")[-1] for row in changed}


def test_every_sorting_run_is_stored_and_adds_up(tmp_path):
    store = fold(tmp_path, "sorting")
    runs = table(store, "runs")
    assert len(runs) == 12916 and (runs["copy_of"] < 0).all()
    listed = table(store, "breakdowns/functions/samples").groupby("run")["time_s"].sum()
    assert listed.tolist() == pytest.approx(runs["profiled_time_s"].tolist(), rel=2e-6)
