"""The store does not depend on the ranks, the batches or the order of the inputs."""

import json
import os
import re
from collections import Counter

import numpy as np
import pytest

from stores import assert_identical, assert_same_tables, faults, small_campaign
from support import ROOT, cases, loopfold, loops_report, named, table, write


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Repeats that lie far apart in path order, real samples, a duplicate and a bad export."""
    folder = tmp_path_factory.mktemp("mixed")
    small_campaign(folder)
    for path in folder.glob("runs/*/*/*/*.tsv"):
        write(folder / "by-repeat" / path.stem / path.parent.relative_to(folder / "runs") / "x.tsv",
              path.read_text())
    write(folder / "extra/bad.tsv", loops_report([("a.c:1-2", 1)]).replace("1.00", "one"))
    write(folder / "extra/copy.txt", (ROOT / "data/amg-loops.txt").read_bytes())
    job = write(folder / "job.json", {"inputs": [
        {"path": "by-repeat/rep{repeat}/{app}/{variant}/t{threads}/x.tsv"}, {"path": "extra"},
        {"path": str(ROOT / "data")}]})
    loopfold("aggregate", "-j", job, "-o", folder / "alone.h5", status=3)
    assert set(table(folder / "alone.h5", "exports").status) == {"ok", "rejected", "duplicate"}
    return job


@pytest.mark.parametrize("ranks", cases([1, 2, 3, 7], [32]))
def test_any_number_of_ranks_gives_the_same_store(mixed, tmp_path, ranks):
    loopfold("aggregate", "-j", mixed, "-o", tmp_path / "s.h5", ranks=ranks, status=3, timeout=400)
    assert_identical(mixed.parent / "alone.h5", tmp_path / "s.h5")


def test_more_ranks_than_exports(tmp_path):
    inputs = [ROOT / "data/amg-compare.txt", ROOT / "data/qmckl-scaling.txt"]
    loopfold("aggregate", *inputs, "-o", tmp_path / "one.h5")
    loopfold("aggregate", *reversed(inputs), "-o", tmp_path / "seven.h5", ranks=7)
    assert_identical(tmp_path / "one.h5", tmp_path / "seven.h5")


def test_order_of_a_jobs_inputs_does_not_matter(mixed, tmp_path):
    inputs = json.loads(mixed.read_text())["inputs"]
    job = write(mixed.parent / "other.json", {"output": "x.h5", "inputs": inputs[::-1]})
    loopfold("aggregate", "-j", job, "-o", tmp_path / "s.h5", status=3)
    assert_identical(mixed.parent / "alone.h5", tmp_path / "s.h5")


@pytest.mark.parametrize("ranks, batch", [(None, 64), (None, 5000), (3, 20000)])
def test_spilling_to_disk_gives_the_same_store(mixed, tmp_path, ranks, batch):
    loopfold("aggregate", "-j", mixed, "-o", tmp_path / "s.h5", ranks=ranks, status=3,
             env={"LOOPFOLD_BATCH_BYTES": str(batch)})
    assert_identical(mixed.parent / "alone.h5", tmp_path / "s.h5")
    assert os.listdir(tmp_path) == ["s.h5"]


def test_no_message_passes_a_lowered_limit(mixed, tmp_path):
    """The preloaded library aborts on a larger count, as an int would overflow past 2 GiB."""
    log = tmp_path / "calls"
    loopfold("aggregate", "-j", mixed, "-o", tmp_path / "s.h5", ranks=2, status=3,
             env={"LOOPFOLD_BATCH_BYTES": "96", **faults(count=96, log=log)})
    assert {"MPI_Isend full", "MPI_Bcast full"} <= set(re.findall(r"MPI_\w+ full", log.read_text()))
    assert_identical(mixed.parent / "alone.h5", tmp_path / "s.h5")


@pytest.mark.parametrize("options", [[], ["--compress"]], ids=str)
def test_blocks_that_ranks_share(tmp_path, options):
    job = small_campaign(tmp_path, loops=1200, apps=["big"])
    loopfold("aggregate", "-j", job, "-o", tmp_path / "one.h5")
    assert len(table(tmp_path / "one.h5", "observations")) > 16384
    loopfold("aggregate", "-j", job, "-o", tmp_path / "five.h5", *options, ranks=5)
    assert_identical(tmp_path / "one.h5", tmp_path / "five.h5")


@pytest.mark.parametrize("ranks", [None, 3])
def test_compressed_store_is_smaller_and_the_same(tmp_path, ranks):
    job = small_campaign(tmp_path, loops=300)
    loopfold("aggregate", "-j", job, "-o", tmp_path / "plain.h5")
    loopfold("aggregate", "-j", job, "-o", tmp_path / "small.h5", "--compress", "--hint",
             "striping_factor=2", ranks=ranks, env={"LOOPFOLD_BATCH_BYTES": "20000"})
    assert_identical(tmp_path / "plain.h5", tmp_path / "small.h5")
    size = (tmp_path / "small.h5").stat().st_size
    assert size < 0.8 * (tmp_path / "plain.h5").stat().st_size
    loopfold("aggregate", "--update", "-o", tmp_path / "small.h5")
    assert (tmp_path / "small.h5").stat().st_size < 1.1 * size
    assert_same_tables(tmp_path / "plain.h5", tmp_path / "small.h5")


def test_hints_reach_mpi_before_the_file_exists(tmp_path):
    log = tmp_path / "calls"
    loopfold("aggregate", ROOT / "data", "-o", tmp_path / "s.h5", "--hint", "striping_factor=8",
             ranks=2, env=faults(log=log))
    assert "0 hint 8" in log.read_text().splitlines()
    assert sorted(os.listdir(tmp_path)) == ["calls", "s.h5"]


def test_ranks_share_the_listing(tmp_path):
    job, log = small_campaign(tmp_path), tmp_path / "calls"
    loopfold("aggregate", "-j", job, "-o", tmp_path / "s.h5", ranks=2, env=faults(log=log))
    calls = Counter(tuple(line.split()[:2]) for line in log.read_text().splitlines()
                    if "/runs/" in line)
    for call in ("opendir", "stat"):
        assert calls["1", call] >= 0.8 * calls["0", call] > 0


def test_statistics_are_exact_when_repeats_lie_on_several_ranks(mixed, tmp_path):
    store = tmp_path / "s.h5"
    loopfold("aggregate", "-j", mixed, "-o", store, ranks=3, status=3)
    samples = table(store, "samples")
    samples["config"] = table(store, "runs").config.to_numpy()[samples.run]
    expected = samples.astype({"time_s": float}).groupby(["config", "loop"]).time_s.agg(
        ["size", "mean", "std", "min", "median", "max"])
    stats = table(store, "stats").set_index(["config", "loop"]).loc[expected.index]
    assert stats.n.max() == 3
    np.testing.assert_allclose(stats[["n", "mean_s", "stddev_s", "min_s", "median_s", "max_s"]],
                               expected, rtol=1e-6, atol=1e-4)
    assert "<application>" not in set(named(store, "samples").loop)


def test_timings_cover_every_phase(mixed, tmp_path):
    done = loopfold("aggregate", "-j", mixed, "-o", tmp_path / "s.h5", "--timings", "-q",
                    "--allow-rejected", ranks=2)
    phases = re.findall(r"^(\w+) +[\d.]+ +[\d.]+ +[\d.]+ +\d+ +\d+", done.stderr, re.MULTILINE)
    assert phases == ["start", "plan", "read", "catalog", "match", "reduce", "write", "derive",
                      "publish", "total"]
