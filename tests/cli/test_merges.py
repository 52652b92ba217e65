"""Merging many stores."""

import shutil

import h5py
import pytest

from oneview import Run, profiled_experiment
from stores import assert_same_tables
from support import loopfold, write

NIGHTS = 5


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    """A store for each night. Paths start with the app, so those of the stores interleave."""
    folder = tmp_path_factory.mktemp("nights")
    for night in range(NIGHTS):
        for ranks, app in enumerate(("mesh", "solver", "wave"), 1):
            runs = [Run(f"run_{i}", ranks=ranks + i, unprofiled=night + 1) for i in range(ranks)]
            for name, text in profiled_experiment(runs).items():
                write(folder / app / f"n{night}" / name, text)
        loopfold("aggregate", f"{{app}}/n{night}", "--label", f"night={night}", "-o",
                 f"{night}.h5", cwd=folder)
    loopfold("aggregate", "{app}/n{night}", "-o", "parsed", cwd=folder)
    return folder


@pytest.mark.parametrize("ranks", [None, 2])
@pytest.mark.parametrize("env", [{}, {"LOOPFOLD_BATCH_BYTES": "3000"}], ids=["held", "spilled"])
def test_interleaved_stores_merge_to_what_their_reports_give(nights, tmp_path, ranks, env):
    loopfold("aggregate", "*.h5", "-o", tmp_path / "s.h5", cwd=nights, ranks=ranks, env=env)
    assert_same_tables(nights / "parsed", tmp_path / "s.h5")


def merged_copies(nights, folder, change):
    for store in nights.glob("*.h5"):
        change(shutil.copy(store, folder))
    loopfold("aggregate", "*.h5", "-o", "merged", cwd=folder)
    return folder / "merged"


def test_an_addition_to_a_merged_store_is_carried_over(nights, tmp_path):
    def change(store):
        with h5py.File(store, "r+") as file:
            file.attrs["owner"] = 7

    merged = merged_copies(nights, tmp_path, change)
    loopfold("aggregate", "--update", "-o", merged)
    with h5py.File(merged) as file:
        assert file.attrs["owner"] == 7


def test_compressed_stores_merge_alike(nights, tmp_path):
    def change(store):
        loopfold("aggregate", "--update", "--compress", "-o", store)

    assert_same_tables(nights / "parsed", merged_copies(nights, tmp_path, change))
