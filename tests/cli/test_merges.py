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


def is_sealed(store):
    return store.read_bytes()[-40:-32] == b"loopfold"


def merged_copies(nights, folder, change):
    for store in nights.glob("*.h5"):
        change(shutil.copy(store, folder))
    loopfold("aggregate", "*.h5", "-o", "merged", cwd=folder)
    return folder / "merged"


@pytest.mark.parametrize("at", [-1, -20, -28, -40, -60, None], ids=str)
def test_stores_whose_seals_are_damaged_or_gone_merge_alike(nights, tmp_path, at):
    def change(store):
        with open(store, "r+b") as file:
            file.seek(at or -40, 2)
            file.write(b"\xff") if at else file.truncate()

    assert is_sealed(nights / "0.h5")
    assert_same_tables(nights / "parsed", merged_copies(nights, tmp_path, change))


def test_an_addition_is_carried_over_even_if_the_seal_is_still_there(nights, tmp_path):
    def change(store):
        with open(store, "rb") as file:
            before = file.read()
        with h5py.File(store, "r+") as file:
            file.attrs["owner"] = 7
        with open(store, "ab") as file:
            file.write(before[file.tell():])

    merged = merged_copies(nights, tmp_path, change)
    assert is_sealed(tmp_path / "0.h5") and not is_sealed(merged)
    loopfold("aggregate", "--update", "-o", merged)
    with h5py.File(merged) as file:
        assert file.attrs["owner"] == 7


def test_compressed_stores_merge_alike(nights, tmp_path):
    def change(store):
        loopfold("aggregate", "--update", "--compress", "-o", store)

    assert_same_tables(nights / "parsed", merged_copies(nights, tmp_path, change))
