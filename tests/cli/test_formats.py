"""Stores of released formats in this release, and in one whose format has grown."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

from released import STORES, unpack, write_experiments
from stores import assert_same_runs, datasets, listed_times
from support import PROGRAM, ROOT, SANITIZED, long_sweep, loopfold, table, write

# What is computed from the reports may be corrected; what was read of them stays.
READ = ("exports/", "runs/", "sites/", "observations/")


def assert_old_cells_intact(old, new):
    before, after = datasets(old), datasets(new)
    for name in before:
        if name.startswith(READ) and name != "runs/active_time_s":
            np.testing.assert_array_equal(before[name], after[name], err_msg=name)
    for sort in ("categories", "modules"):
        assert listed_times(new, sort).values.tolist() == listed_times(old, sort).values.tolist()


def format_of(store):
    with h5py.File(store) as file:
        return file.attrs["format_version"]


@pytest.mark.parametrize("name", STORES)
def test_an_update_with_no_input_is_the_migration(tmp_path, name):
    old = unpack(name, tmp_path)
    loopfold("verify", old)
    new = shutil.copy(old, tmp_path / "new.h5")
    assert "carried over" not in loopfold("aggregate", "-o", new, "--update").stderr
    assert (format_of(old), format_of(new)) == (STORES[name], 3)
    assert f"(format {STORES[name]}," in loopfold("info", old).stdout
    assert "(format 3," in loopfold("info", new).stdout
    assert_old_cells_intact(old, new)


def test_reports_that_still_exist_are_read_afresh_and_the_others_kept(tmp_path):
    old, job = unpack("format-1-experiments", tmp_path), write_experiments(tmp_path)
    new = shutil.copy(old, tmp_path / "new.h5")
    shutil.rmtree(tmp_path / "nights/2")
    for folder in tmp_path.glob("scalability/shared/*run_3"):
        shutil.rmtree(folder)
    message = loopfold("aggregate", "-j", job, "-o", new, "--update", status=3).stderr
    assert "stored before" in message and "replaced" not in message
    assert_old_cells_intact(old, new)
    readers = dict(zip(table(new, "exports").path, table(new, "freshness").reader))
    assert {path for path, reader in readers.items() if reader == 1} == {"nights/2", "scalability"}


@pytest.mark.parametrize("as_update", [False, True])
def test_a_merge_with_a_new_store_of_the_same_experiments_doubles_no_run(tmp_path, as_update):
    old, job = unpack("format-1-experiments", tmp_path), write_experiments(tmp_path)
    new = tmp_path / "new.h5"
    loopfold("aggregate", "-j", job, "-o", new, status=3)
    both = shutil.copy(old, tmp_path / "both.h5") if as_update else tmp_path / "both.h5"
    if as_update:
        listed = loopfold("aggregate", new, "--update", "-o", both, "--dry-run").stdout
        assert {line.split()[0] for line in listed.splitlines()} == {"refresh", "keep", "duplicate"}
    loopfold("aggregate", new, *(["--update"] if as_update else [old]), "-o", both)
    assert_same_runs(new, both)
    assert set(table(both, "freshness").query("seen_hash != ''").reader[:3]) == {3}


def test_a_merge_with_a_new_store_of_the_same_samples_doubles_no_run(tmp_path):
    old = unpack("format-1", tmp_path)
    inputs = [{"path": str(ROOT / path), **json.loads(labels or "{}")}
              for path, labels in table(old, "exports")[["path", "labels"]].values
              if path.startswith("data/")]
    loopfold("aggregate", "-j", write(tmp_path / "job.json", {"inputs": inputs}), "-o", "new.h5",
             cwd=tmp_path)
    loopfold("aggregate", old, "new.h5", "-o", "both.h5", cwd=tmp_path)
    assert len(inputs) == 3
    assert_same_runs(old, tmp_path / "both.h5")


def test_a_users_group_makes_way_for_a_table_of_the_new_format(tmp_path):
    store = unpack("format-1", tmp_path)
    with h5py.File(store, "r+") as file:
        file["removed/why"] = "noise"
    assert "is now /removed_own" in loopfold("aggregate", "-o", store, "--update").stderr
    with h5py.File(store) as file:
        assert file["removed_own/why"][()] == b"noise"


@pytest.mark.parametrize("addition", [None, "dataset", "attribute"])
def test_a_former_table_is_kept_only_for_what_a_user_added_to_it(tmp_path, addition):
    store = unpack("format-2", tmp_path)
    with h5py.File(store, "r+") as file:
        if addition == "dataset":
            file["modules/mine"] = [7]
        if addition == "attribute":
            file["modules/name"].attrs["mine"] = 7
    loopfold("export", store, "--to", "csv", "--table", "modules")
    for _ in range(2):
        said = loopfold("aggregate", "-o", store, "--update").stderr
        with h5py.File(store) as file:
            assert "categories" not in file
            assert ("modules" in file) == ("no longer kept up" in said) == bool(addition)
            assert not addition or "mine" in [*file["modules"], *file["modules/name"].attrs]
    assert "/breakdowns/modules/samples" in loopfold("export", store, "--to", "csv", "--table",
                                                     "modules", status=2).stderr


def replace_once(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), count=1)
    assert count
    write(path, text)


@long_sweep
@pytest.mark.skipif(SANITIZED, reason="it builds a program of its own")
def test_the_format_can_grow(tmp_path):
    """With a figure of a run, a table and a member added as docs/architecture.md says."""
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=lambda folder, names: [
        name for name in names if folder == str(ROOT) and name.startswith(("build", ".", "tests"))])
    header = source / "src/model/schema.h"
    replace_once(header, r"LF_FORMAT_VERSION = \d+", "LF_FORMAT_VERSION = 99")
    replace_once(header, r"(#define LF_RUN_NUMBERS\(X\)(?:.*\\\n)*.*)",
                 r'\1 X(energy_j, DOUBLE, "", "J", "Energy", .since = 99)')
    replace_once(header, r"(#define LF_TABLES\(T\))",
                 r'\1 T(extras, LF_SETTINGS, "More", .since = 99)')
    replace_once(source / "src/model/schema.c", r"(#define VERDICT\(M\)(?:.*\\\n)*.*)",
                 r"\1 M(unsure, 99)")
    replace_once(source / "src/read/oneview/experiment/describe.c", r"(    run->sample_period_s =)",
                 r"    run->energy_j = 42.5;\n\1")
    replace_once(source / "src/aggregate/finish.c", r"(    add_metrics\(&)",
                 r"    lf_extras extras = LF_EMPTY(extras);\n"
                 r"    lf_scribe_add_table(scribe, &extras.table);\n\1")
    cache = Path(PROGRAM).with_name("CMakeCache.txt").read_text()
    found = re.findall(r"^((?:MPI_C_COMPILER|HDF5_ROOT|ZLIB_LIBRARY)):\w+=(.+)$", cache, re.M)
    build = tmp_path / "build"
    for line in (["-S", source, "-B", build, "-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=None",
                  *(f"-D{key}={value}" for key, value in found)],
                 ["--build", build, "--target", "loopfold", "--parallel", "2"]):
        subprocess.run(["cmake", *line], check=True, timeout=500, stdout=subprocess.DEVNULL)

    def grown(*arguments):
        return subprocess.run([build / "loopfold", *arguments], check=True, capture_output=True,
                              text=True, timeout=120).stdout

    present = tmp_path / "present.h5"
    loopfold("aggregate", "-j", ROOT / "jobs/samples.json", "-o", present)
    for store in (*(unpack(name, tmp_path) for name in STORES), present):
        grown("verify", store)
        assert grown("compare", store) == loopfold("compare", store).stdout
        header, *rows = grown("export", store, "--to", "tsv", "--table", "runs").splitlines()
        energy = header.split("\t").index("energy_j")
        assert {row.split("\t")[energy] for row in rows} == {""}
        assert grown("export", store, "--to", "csv", "--table", "extras") == "key,value\n"
    # The one row of the list is enough to carry what a reader sets into a store, and out again.
    grown("aggregate", ROOT / "data/made-up/wave-scaling", "-o", tmp_path / "read.h5")
    grown("aggregate", tmp_path / "read.h5", "-o", tmp_path / "merged.h5")
    assert set(table(tmp_path / "merged.h5", "runs").energy_j) == {42.5}


@pytest.mark.parametrize("name", STORES)
def test_a_program_for_the_released_library_reads_a_released_store(tmp_path, name):
    store, build = unpack(name, tmp_path), Path(PROGRAM).parent
    assert b"libloopfold.so.0\0" in (build / "tests/library_client").read_bytes()
    client = build / "tests/library_client"
    done = subprocess.run([client, store, "loops", "name", "texts", "0", "3"],
                          capture_output=True, text=True, timeout=60, check=True)
    assert done.stdout.split("\x1f")[1:] == list(table(store, "loops").name[:3])
