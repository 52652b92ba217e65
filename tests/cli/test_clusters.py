"""What clusters bring: Lustre, a site's MPI settings, locks that bind one node, and other HDF5s.

tests/faults stands in for Lustre and for the locks.
"""

import os
import shutil
import struct
import subprocess
import sys
import time
from contextlib import contextmanager

import h5py
import numpy as np
import pytest

from launchers import needs_open_mpi, needs_open_mpi_4, writers
from stores import assert_same_tables, faults, litter
from support import ROOT, command, environment, loopfold, write

REPORT = ROOT / "data/amg-compare.txt"
STRIPING = ["--hint", "striping_factor=16", "--hint", "striping_unit=4194304"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("original") / "s.h5"
    loopfold("aggregate", REPORT, "-o", path)
    return path


@pytest.fixture
def store(original, tmp_path):
    return shutil.copy(original, tmp_path / "s.h5")


@pytest.mark.parametrize("mpi, keys", [
    ("Open MPI v4.1.1, package", "ompio"), ("Open MPI v4.1.6, package", "swapped"),
    ("Open MPI v4.1.5, package", "standard"), ("MPICH Version: 4.1.6", "standard")])
def test_lustre_gets_the_striping_once(original, tmp_path, mpi, keys):
    log = tmp_path / "calls"
    loopfold("aggregate", REPORT, "-o", tmp_path / "s.h5", *STRIPING, ranks=2,
             env=faults(mpi=mpi, lustre=keys, log=log))
    assert [line for line in log.read_text().splitlines()
            if line.split()[1].endswith("hint")] == ["0 hint 16 4194304"]
    assert_same_tables(original, tmp_path / "s.h5")
    assert not litter(tmp_path)


def test_striping_that_lustre_refuses_leaves_nothing(tmp_path):
    done = loopfold("aggregate", REPORT, "-o", tmp_path / "s.h5", *STRIPING, ranks=2, status=1,
                    env=faults(fault="bad_striping", lustre="ompio"))
    assert done.stderr.count("loopfold: error:") == 1
    assert not os.listdir(tmp_path)


def at_site(folder, settings, output="s.h5", **variables):
    """Aggregate on two ranks, with these lines as the site's file of Open MPI's parameters."""
    site = {"OMPI_MCA_mca_base_param_files": str(write(folder / "site.conf", settings))}
    inherited = {name: value for name, value in environment().items() if name != "OMPI_MCA_pml"}
    return subprocess.run(command("aggregate", REPORT, "-o", output, ranks=2), cwd=folder,
                          env={**inherited, **site, **variables}, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=120, check=False)


@needs_open_mpi_4
def test_mpi_says_why_it_cannot_start(tmp_path):
    """Open MPI 5's launcher sometimes loses such a message by itself. That of Open MPI 4 seldom
    does, and then reports an error in its show_help.c, so such a launch is tried again."""
    for _ in range(5):
        done = at_site(tmp_path, "", OMPI_MCA_pml="ob1", OMPI_MCA_btl="self")
        if "show_help.c" not in done.stderr:
            break
    assert done.returncode and "unable to reach each other" in done.stderr
    assert not (tmp_path / "s.h5").exists()


@needs_open_mpi
def test_the_sites_choice_of_fabric_stands(tmp_path):
    done = at_site(tmp_path, "pml = ob1,cm\npml_base_verbose = 100\n")
    assert writers(done.stderr) == [("s.h5", 2)] and "found loaded component cm" in done.stderr


@needs_open_mpi
@pytest.mark.parametrize("output, layer", [("s.h5", "romio"), ("12:00.h5", "ompio")])
def test_the_sites_choice_of_mpi_io_stands_unless_the_path_has_a_colon(tmp_path, output, layer):
    done = at_site(tmp_path, "pml = ob1\nio = ^ompio\nio_base_verbose = 100\n", output)
    assert writers(done.stderr) == [(output, 2)]
    assert f"Selected io module {layer}" in done.stderr


@needs_open_mpi
def test_the_sites_file_does_not_choose_what_endangers_the_store(tmp_path):
    done = at_site(tmp_path, "pml = ob1\nfcoll = sites_own\nsharedfp = sites_own\n")
    assert writers(done.stderr) == [("s.h5", 2)] and "sites_own" not in done.stderr


def on_host(host, fault="local_locks", **settings):
    return {**faults(fault=fault, host=host, **settings), "HDF5_USE_FILE_LOCKING": "FALSE"}


@contextmanager
def job_about_to_publish(store, fault="local_locks"):
    """A job on node1 that has written its temporary file, and goes on when the block ends."""
    hold, log = write(store.with_name("hold"), ""), write(store.with_name("calls"), "")
    with subprocess.Popen(command("aggregate", "-o", store, "--update", "-q"),
                          env=environment(on_host("node1", fault, hold=hold, log=log))) as job:
        try:
            deadline = time.monotonic() + 60
            while " rename " not in log.read_text():
                assert job.poll() is None and time.monotonic() < deadline
                time.sleep(0.01)
            yield job
        finally:
            hold.unlink()


@pytest.mark.parametrize("fault", ["local_locks", "no_locks"])
def test_a_live_job_on_another_host_is_noticed(original, store, fault):
    with job_about_to_publish(store, fault) as first:
        before = litter(store.parent)
        second = loopfold("aggregate", "-o", store, "--update", status=1,
                          env=on_host("node2", fault))
        assert f"another job (process {first.pid} on node1)" in second.stderr
        assert litter(store.parent) == before and len(before) == 2
    assert first.returncode == 0 and not litter(store.parent)
    assert_same_tables(original, store)


def test_a_node_without_locks_leaves_anothers_lock_alone(store):
    with job_about_to_publish(store):
        done = loopfold("aggregate", "-o", store, "--update", status=1,
                        env={**faults(fault="no_locks"), "HDF5_USE_FILE_LOCKING": ""})
        assert "cannot lock" in done.stderr and ".s.h5.lock" in litter(store.parent)


@pytest.mark.parametrize("host, clock_ahead_s, watches", [
    ("node1", 0, False), ("node2", 0, True), ("node2", 86400, True)])
def test_a_killed_job_blocks_no_host(store, host, clock_ahead_s, watches):
    with job_about_to_publish(store) as first:
        first.kill()
        first.wait(timeout=60)
    lock, log = store.with_name(".s.h5.lock"), store.with_name("next")
    os.utime(lock, (time.time() + clock_ahead_s,) * 2)
    loopfold("aggregate", "-o", store, "--update", env=on_host(host, hurry=1, log=log))
    assert not litter(store.parent)
    assert (log.read_text().count(str(lock)) > 2) == watches


def test_a_free_lock_is_taken_at_once(store):
    log = store.with_name("calls")
    loopfold("aggregate", "-o", store, "--update", env=on_host("node1", log=log))
    assert log.read_text().count(".s.h5.lock") == 1


def test_additions_in_a_newer_format_are_carried_over(store, tmp_path):
    with h5py.File(store, "r+", libver="latest") as file:
        file.create_dataset("growing", data=np.arange(9), maxshape=(None,), compression="gzip")
        layout = h5py.VirtualLayout((9,), "i8")
        layout[:] = h5py.VirtualSource(".", "growing", (9,))
        file.create_virtual_dataset("mine/view", layout)
    for ranks in (2, 3):
        copy = shutil.copy(store, tmp_path / f"{ranks}.h5")
        loopfold("aggregate", "-o", copy, "--update", ranks=ranks)
        with h5py.File(copy, "r") as file:
            assert list(file["growing"]) == list(file["mine/view"]) == list(range(9))
            assert file["mine/view"].is_virtual
    assert (tmp_path / "2.h5").read_bytes() == (tmp_path / "3.h5").read_bytes()
    loopfold("aggregate", "-o", copy, "--update")

    # A file that is held to the 1.8 format accepts copies only of objects in that format.
    with h5py.File(copy, "r") as file, \
            h5py.File(tmp_path / "old.h5", "w", libver=("v108", "v108")) as old:
        for name in file.keys() - {"growing", "mine"}:
            file.copy(name, old)
    assert copy.read_bytes()[8] == 2, "the version of the superblock"


def test_the_source_of_a_virtual_dataset_is_not_changed(store, tmp_path):
    with h5py.File(tmp_path / "source.h5", "w") as file:
        file.create_dataset("links", data=[file.create_group("a").ref], dtype=h5py.ref_dtype)
    before = (tmp_path / "source.h5").read_bytes()
    with h5py.File(store, "r+", libver="latest") as file:
        layout = h5py.VirtualLayout((1,), h5py.ref_dtype)
        layout[:] = h5py.VirtualSource(str(tmp_path / "source.h5"), "links", (1,))
        file.create_virtual_dataset("view", layout)
    loopfold("aggregate", "-o", store, "--update")
    assert (tmp_path / "source.h5").read_bytes() == before


def metadata_checksum(data):
    """Bob Jenkins's lookup3, which HDF5 uses."""
    def rotated(word, bits):
        return (word << bits | word >> 32 - bits) % 2 ** 32

    state = [0xdeadbeef + len(data)] * 3
    blocks = list(struct.iter_unpack("<3I", data + bytes(-len(data) % 12)))
    for number, block in enumerate(blocks, 1):
        state = [(word + more) % 2 ** 32 for word, more in zip(state, block)]
        a, b, c = state
        if number < len(blocks):
            for bits in (4, 6, 8, 16, 19, 4):
                a, b, c = b, (c + b) % 2 ** 32, (a - c) % 2 ** 32 ^ rotated(c, bits)
            state = [a, b, c]
    for bits in (14, 11, 25, 16, 4, 14, 24):
        a, b, c = b, ((c ^ b) - rotated(b, bits)) % 2 ** 32, a
    return struct.pack("<I", b)


def raise_version(store, message_type, mends_checksum):
    """Give one message in the header of /exports/row a version that no HDF5 has yet."""
    with h5py.File(store, "r") as file:
        start = h5py.h5o.get_info(file["exports/row"].id).addr
    data = bytearray(store.read_bytes())
    assert data[start:start + 5] == b"OHDR\2" and data[start + 5] < 4
    at = start + 6 + (1 << data[start + 5])
    end = at + int.from_bytes(data[start + 6:at], "little")
    assert metadata_checksum(data[start:end]) == data[end:end + 4]
    while data[at] != message_type:
        at += 4 + int.from_bytes(data[at + 1:at + 3], "little")
    data[at + 4] |= 0xf0
    if mends_checksum:
        data[end:end + 4] = metadata_checksum(data[start:end])
    store.write_bytes(data)


@pytest.mark.parametrize("message_type", [3, 8], ids=["datatype", "layout"])
def test_a_store_in_a_newer_hdf5_format_is_not_called_damaged(store, message_type):
    """These are the two messages that HDF5 2's `h5repack -L` makes too new for HDF5 1.10."""
    raise_version(store, message_type, mends_checksum=True)
    for arguments in (["verify", store], ["aggregate", "--update", "-o", store]):
        message = loopfold(*arguments, status=1).stderr.replace(str(store), "")
        assert "too new" in message and "--update" in message and "damaged" not in message


def test_a_flipped_version_is_still_damage(store):
    raise_version(store, 8, mends_checksum=False)
    # HDF5 does not free a header whose checksum is wrong.
    variables = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}
    assert " is damaged" in loopfold("verify", store, status=1, env=variables).stderr


@pytest.mark.parametrize("size", [512, 4096])
def test_a_store_with_a_user_block_is_read(original, store, tmp_path, size):
    store.write_bytes(b"#!/bin/sh\n".ljust(size, b"\0") + original.read_bytes())
    loopfold("aggregate", original, "-o", tmp_path / "expected.h5")
    loopfold("aggregate", store, "-o", tmp_path / "merged.h5")
    assert_same_tables(tmp_path / "expected.h5", tmp_path / "merged.h5", but=["exports/path"])
    assert "an HDF5 file" in loopfold("report", original, "-o", store, status=None).stderr
    assert "the user block of" in loopfold("aggregate", "-o", store, "--update").stderr
    assert_same_tables(original, store)


@pytest.mark.parametrize("fault, before", [
    ("no_locks", ""), ("unsupported_locks", ""), ("none", "held = h5py.File(store, 'r')")])
def test_python_needs_no_lock(original, fault, before):
    script = f"""import h5py, loopfold, sys
store = sys.argv[1]
{before}
assert len(loopfold.read_table(store)) and loopfold.to_xarray(store).sizes["loop"]"""
    variables = {**os.environ, **faults(fault=fault, program=os.path.basename(sys.executable)),
                 "PYTHONPATH": str(ROOT / "src/python")}
    variables.pop("HDF5_USE_FILE_LOCKING", None)
    subprocess.run([sys.executable, "-B", "-c", script, original], env=variables, check=True,
                   timeout=120)


@pytest.mark.parametrize("version, is_enough", [
    ("1.8.21", False), ("1.10.6", False), ("1.10.7", True), ("1.12.0", False), ("1.12.1", True),
    ("2.0.0", True)])
def test_the_build_names_the_least_hdf5(tmp_path, version, is_enough):
    write(tmp_path / "FindMPI.cmake", "")
    write(tmp_path / "FindHDF5.cmake",
          f"set(HDF5_FOUND ON)\nset(HDF5_IS_PARALLEL ON)\nset(HDF5_VERSION {version})\n")
    write(tmp_path / "FindThreads.cmake", 'message(FATAL_ERROR "went on")')
    done = subprocess.run(["cmake", f"-DCMAKE_MODULE_PATH={tmp_path}", "-P",
                           ROOT / "tools/cmake/Dependencies.cmake"],
                          capture_output=True, text=True, timeout=60, check=False)
    refusal = f"1.10.7 or later, other than 1.12.0, and found {version}"
    assert ("went on" if is_enough else refusal) in " ".join(done.stderr.split())
