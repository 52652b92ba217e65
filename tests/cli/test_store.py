"""The store's format, as other tools see it and as damage affects it."""

import os
import random
import re
import shutil
import subprocess
import zlib

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray

from stores import assert_same_tables, small_campaign
from support import ROOT, SWEEPS, loopfold, table, write


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    # With relative paths, the file's layout does not depend on where the checkout is.
    shutil.copytree(ROOT / "data", folder / "data", ignore=shutil.ignore_patterns("made-up"))
    loopfold("aggregate", "-j", write(folder / "job.json", {"inputs": ["data"]}), "--label",
             "site=Zürich", "-o", folder / "s.h5", ranks=2)
    return folder / "s.h5"


def tool(*arguments):
    return subprocess.run(arguments, capture_output=True, text=True, timeout=120, check=True).stdout


def tables_of(file):
    return [name for name in file if isinstance(file[name], h5py.Group)
            and name not in ("digest", "breakdowns")] + [
                f"breakdowns/{of}/{name}" for of in file["breakdowns"]
                for name in file["breakdowns"][of]]


def test_h5py_and_pandas(store):
    with h5py.File(store, "r") as file:
        assert (file.attrs["format"], file.attrs["format_version"]) == ("loopfold", 3)
        for name in tables_of(file):
            for key in table(store, name):
                dataset = file[name][key]
                assert dataset.dims[0][0].name == f"/{name}/row"
                assert h5py.h5ds.is_attached(dataset.id, file[name]["row"].id, 0)
                assert dataset.attrs["description"] and "units" in dataset.attrs
                assert not h5py.check_enum_dtype(dataset.dtype) or dataset.id.get_type().committed()
        assert file["runs/first_observation"].dtype == np.int64
        assert np.isnan(file["observations/inclusive_time_s"][:]).all()
        assert file["observations/inclusive_time_s"].id.get_storage_size() == 0
        digest = pd.DataFrame(file["digest/scaling"][:])
    assert digest.groupby("app").first().loop.tolist() == [b"<application>"] * 2
    assert digest.groupby("app").size().max() <= 20
    assert set(table(store, "runs/labels").site) == {"Zürich"}


def test_xarray(store):
    for group in ("runs", "runs/labels", "observations", "stats", "scaling", "compare"):
        with xarray.open_dataset(store, group=group, engine="h5netcdf") as data:
            frame = data.to_dataframe()
        assert frame.shape == table(store, group).shape and frame.index.name == "row"
    with xarray.open_dataset(store, group="stats", engine="h5netcdf") as data:
        assert data.median_s.attrs["units"] == "s"
        np.testing.assert_array_equal(data.median_s, table(store, "stats").median_s)


def test_ncdump(store):
    text = tool("ncdump", store)
    for expected in ("enum_verdict verdict(row)", "record_scaling scaling(scaling_row)", "moved",
                     '"ams.c:3672"', "Zürich"):
        assert expected in text


def test_h5dump_of_a_digest_needs_no_join(store):
    text = tool("h5dump", "-d", "/digest/scaling", store)
    assert re.search(r'"gmx_mpi",\s+"gromacs-scaling",\s+"64x1",\s+"<application>",\s+64,'
                     r"\s+53\.\d+,\s+41\.\d+,\s+0\.64\d+,\s+[\d.]+,\s+ok", text)
    assert "app, series, config, loop, workers, time_s, speedup, efficiency" in text


def test_h5dump_reads_a_compressed_store(tmp_path):
    loopfold("aggregate", ROOT / "data/amg-loops.txt", "-o", tmp_path / "s.h5", "--compress")
    text = tool("h5dump", "-p", "-d", "/observations/time_s", tmp_path / "s.h5")
    assert "DEFLATE" in text and "(0): 5.85, " in text


@pytest.mark.parametrize("options", [[], ["-f", "GZIP=4"], ["-l", "CONTI"],
                                     ["-l", "/sites/file,/stats/n:CHUNK=10"]], ids=str)
def test_a_repacked_store_is_not_damaged(store, tmp_path, options):
    copy = tmp_path / "s.h5"
    tool("h5repack", *options, store, copy)
    loopfold("verify", copy)
    assert loopfold("compare", copy).stdout == loopfold("compare", store).stdout
    assert "warning" not in loopfold("aggregate", "-o", copy, "--update").stderr
    assert_same_tables(store, copy)


def test_values_in_a_column_that_was_left_unwritten_are_damage(store, tmp_path):
    with h5py.File(shutil.copy(store, tmp_path / "s.h5"), "r+") as file:
        file["observations/inclusive_time_s"][7] = 1
    assert "no checksums" in loopfold("verify", tmp_path / "s.h5", status=1).stderr


def test_the_manual_lists_every_table_and_ncdump_describes_every_column(store):
    manual = (ROOT / "docs/store.md").read_text()
    header = tool("ncdump", "-h", store).replace("\\'", "'")
    with h5py.File(store, "r") as file:
        for name in tables_of(file):
            if "/" in name and not name.endswith("/parts"):
                assert set(table(store, name)) ^ set(table(store, name.split("/")[-1])) == {
                    "loop", "part"}
            assert f"`/{name.rsplit('/', 1)[0]}`" in manual
            texts = {key: file[name][key].attrs["description"] for key in table(store, name)}
            assert len(set(texts.values())) == len(texts), f"{name} describes two columns alike"
            for key, text in texts.items():
                assert text and f'{key}:description = "{text}" ;' in header
                units = {"s": "s", "pct": "%"}.get(key.rsplit("_", 1)[-1])
                assert not units or file[name][key].attrs["units"] == units


def numeric_extents(store):
    """The place in the file of each numeric column that has cells, and of each numeric field."""
    extents = {}

    def visit(name, item):
        if isinstance(item, h5py.Dataset) and item.id.get_offset() and item.size:
            start, offset = item.id.get_offset(), 0
            for field in item.dtype.names or ():
                kind = item.dtype[field]
                if kind.kind != "O":
                    extents[f"{name}/{field}"] = (start + offset, kind.itemsize)
                offset += 16 if kind.kind == "O" else kind.itemsize
            if item.dtype.kind in "iuf":
                extents[name] = (start, item.id.get_storage_size())

    with h5py.File(store, "r") as file:
        file.visititems(visit)
    return extents


def flipped(store, copy, offset, mask=0xFF):
    content = bytearray(store.read_bytes())
    content[offset] ^= mask
    return write(copy, bytes(content))


def test_verify_finds_one_flipped_byte_in_any_numeric_column(store, tmp_path):
    rng, extents = random.Random(1), numeric_extents(store)
    assert len(extents) > 100
    for name, (start, size) in extents.items():
        copy = flipped(store, tmp_path / "s.h5", start + rng.randrange(size), 1 << rng.randrange(8))
        assert "damaged" in loopfold("verify", copy, status=1).stderr, name


def test_verify_reads_every_block(tmp_path):
    loopfold("aggregate", "-j", small_campaign(tmp_path, loops=1500), "-o", tmp_path / "s.h5")
    start, size = numeric_extents(tmp_path / "s.h5")["observations/time_s"]
    for offset in (*range(0, size, 4 * 16384), size - 1):
        copy = flipped(tmp_path / "s.h5", tmp_path / "copy.h5", start + offset)
        assert "/observations/time_s" in loopfold("verify", copy, status=1).stderr


def test_damage_anywhere_is_an_error_or_changes_nothing(store, tmp_path):
    rng, content = random.Random(2), store.read_bytes()
    heaps = [found.start() for found in re.finditer(b"GCOL", content)]
    offsets = [*(rng.randrange(len(content)) for _ in range(100)),
               *(rng.choice(heaps) + rng.randrange(64) for _ in range(40))]
    answer = loopfold("compare", store, "--format", "csv").stdout
    # HDF5 itself leaks an object header that fails its checksum.
    variables = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}
    for offset in offsets if SWEEPS else offsets[::4]:
        copy = flipped(store, tmp_path / "s.h5", offset)
        for done in (loopfold("verify", copy, status=None, env=variables),
                     loopfold("compare", copy, "--format", "csv", status=None, env=variables)):
            assert done.returncode in (0, 1) and "HDF5-DIAG" not in done.stderr, offset
            said = [line for line in done.stderr.splitlines() if ": warning: " not in line]
            assert not done.returncode or len(said) == 1, (offset, done.stderr)
        assert done.returncode or done.stdout == answer, offset


def rewrite(store, name, change):
    """Change a column and its checksum, as a faulty writer would."""
    with h5py.File(store, "r+") as file:
        cells = change(file[name][:])
        file[name][:] = cells
        file["checksums/crc32"][file[name].attrs["first_checksum"]] = zlib.crc32(cells.tobytes())


@pytest.mark.parametrize("name, change, message", [
    ("observations/time_s", lambda cells: cells * 2, None),
    ("observations/site", lambda cells: cells + 1, "points outside sites"),
    ("samples/run", lambda cells: cells[::-1], "not where /runs says"),
    ("runs/observation_count", lambda cells: cells + 1, "contradict"),
    ("compare/verdict", lambda cells: cells + np.int8(7), "points outside verdict")])
def test_verify_checks_row_references(store, tmp_path, name, change, message):
    copy = shutil.copy(store, tmp_path / "s.h5")
    rewrite(copy, name, change)
    assert (message or "") in loopfold("verify", copy, status=1 if message else 0).stderr


@pytest.mark.parametrize("replacement", [None, np.zeros(3), np.zeros((2, 2))])
def test_verify_checks_the_schema(store, tmp_path, replacement):
    with h5py.File(shutil.copy(store, tmp_path / "s.h5"), "r+") as file:
        del file["stats/median_s"]
        if replacement is not None:
            file.create_dataset("stats/median_s", data=replacement).attrs["first_checksum"] = 0
    assert "/stats/median_s" in loopfold("verify", tmp_path / "s.h5", status=1).stderr


def spoil(kind, store, copy):
    shutil.copy(store, copy)
    if kind == "truncated":
        write(copy, store.read_bytes()[:store.stat().st_size * 3 // 4])
    elif kind == "not an HDF5 file":
        write(copy, "loop,time\n" * 1000)
    elif kind == "some other HDF5 file":
        with h5py.File(copy, "w") as file:
            file["x"] = [1, 2, 3]
    elif kind == "format version 99":
        with h5py.File(copy, "r+") as file:
            file.attrs["format_version"] = 99
    else:
        flipped(store, copy, numeric_extents(store)["runs/config"][0])


@pytest.mark.parametrize("kind", ["truncated", "not an HDF5 file", "some other HDF5 file",
                                  "format version 99", "fail their checksum"])
def test_every_command_explains_a_store_it_cannot_use(store, tmp_path, kind):
    copy = tmp_path / "s.h5"
    spoil(kind, store, copy)
    before = copy.read_bytes()
    extra = {"show": ["ams.c:3672"], "history": ["--over", "threads"], "export": ["--to", "csv"],
             "report": ["-o", tmp_path / "r.html"], "remove": ["--where", "app=gmx_mpi"]}
    names = re.findall(r"^  (\w+) ", loopfold("--help").stdout, re.MULTILINE)
    lines = [[name, copy, *extra.get(name, [])] for name in names
             if name not in ("aggregate", "init", "diff")]
    lines.append(["aggregate", ROOT / "data", "-o", copy, "--update"])
    if kind != "not an HDF5 file":
        lines.append(["aggregate", copy, "-o", tmp_path / "merged.h5"])
    assert len(lines) > 10
    for line in lines:
        done = loopfold(*line, status=1)
        assert kind in done.stderr and done.stderr.count("\n") == 1 and not done.stdout, line
    assert copy.read_bytes() == before


def test_an_update_does_not_launder_damage(store, tmp_path):
    copy = flipped(store, tmp_path / "s.h5", numeric_extents(store)["observations/time_s"][0])
    done = loopfold("aggregate", "-o", copy, "--update", ranks=2, status=1)
    assert done.stderr.count("fail their checksum") == 1
