"""Which children of mpirun are ranks, and which MPI-IO they need. test_slurm.py has srun's."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from launchers import AGGREGATE, build_caller, needs_open_mpi_4, writers
from stores import assert_identical, small_campaign
from support import MPIEXEC, ROOT, environment, loopfold

RANK = "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}"
# Rank 0 of a launcher that is gone. MPI_Init fails in either MPI, so success shows it is not tried.
BROKEN_MPI = {"PMIX_RANK": "0", "OMPI_COMM_WORLD_SIZE": "2", "OMPI_MCA_pml": "absent",
              "PMI_RANK": "0", "PMI_SIZE": "2", "PMI_FD": "999"}


def mpirun(folder, ranks, *command, status=0, env=None):
    done = subprocess.run([MPIEXEC, "-n", str(ranks), *command], cwd=folder, env=environment(env),
                          stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120,
                          check=False)
    assert done.returncode == status, done.stderr
    return done.stderr


@pytest.mark.parametrize("wrapper", ["{}", "{}; exit", "timeout 100 {}", "setsid -w {}",
                                     "sh -c \"{}; exit\"; exit"])
def test_wrapped_processes_stay_ranks(tmp_path, wrapper):
    log = mpirun(tmp_path, 3, "bash", "-c", wrapper.format(f"{AGGREGATE} -o s.h5"))
    assert writers(log) == [("s.h5", 3)]


def test_a_single_task_can_aggregate_twice(tmp_path):
    log = mpirun(tmp_path, 1, "sh", "-c", f"{AGGREGATE} -o a.h5 && {AGGREGATE} -o b.h5")
    assert writers(log) == [("a.h5", 1), ("b.h5", 1)]


@pytest.mark.parametrize("command", [f"{AGGREGATE} --serial", f"LOOPFOLD_SERIAL=1 {AGGREGATE}"],
                         ids=["option", "variable"])
def test_serial_tasks_each_write_their_own_store(tmp_path, command):
    log = mpirun(tmp_path, 2, "sh", "-c", f"{command} -o {RANK}.h5")
    assert writers(log) == [("0.h5", 1), ("1.h5", 1)]


@pytest.mark.parametrize("ranks, option", [(2, "--serial"), (1, ""),
                                           pytest.param(2, "", marks=needs_open_mpi_4)])
def test_an_mpi_program_can_call_aggregate(tmp_path, ranks, option):
    log = mpirun(tmp_path, ranks, build_caller(tmp_path), f"{AGGREGATE} -o s.h5 {option}")
    assert writers(log) == [("s.h5", 1)]


def test_a_rank_does_not_wait_for_ever_for_tasks_that_do_something_else(tmp_path):
    script = f"[ {RANK} = 0 ] || until [ -e over ]; do sleep 0.1; done; " \
             f"[ -e over ] || {{ {AGGREGATE} -o s.h5; echo $? >over; }}"
    done = subprocess.run([MPIEXEC, "-n", "2", "sh", "-c", script], cwd=tmp_path, timeout=120,
                          env=environment({"LOOPFOLD_START_SECONDS": "1"}), text=True,
                          stdin=subprocess.DEVNULL, capture_output=True, check=False)
    assert "did not arrive" in done.stderr and "--serial" in done.stderr
    assert (tmp_path / "over").read_text() == "1\n"


def test_help_mistakes_and_serial_do_not_start_mpi(tmp_path):
    job = ["aggregate", ROOT / "data", "-o", tmp_path / "s.h5"]
    assert loopfold(*job, env=BROKEN_MPI, status=None).returncode not in (0, 2)
    assert "--serial" in loopfold("aggregate", "--help", env=BROKEN_MPI).stdout
    assert "--update?" in loopfold("aggregate", "--updat", env=BROKEN_MPI, status=2).stderr
    loopfold(*job, "--serial", env=BROKEN_MPI)


def test_help_and_mistakes_are_printed_by_one_rank():
    assert loopfold("aggregate", "--help", ranks=3).stdout.count("Usage:") == 1
    assert loopfold("aggregate", "--updat", ranks=3, status=2).stderr.count("--update?") == 1


def test_a_serial_task_reports_its_own_mistake():
    done = loopfold("aggregate", "--updat", "--serial", status=2,
                    env={"PMIX_RANK": "1", "OMPI_COMM_WORLD_SIZE": "2"})
    assert "--update?" in done.stderr


@pytest.mark.parametrize("variables", [
    {"SLURM_STEP_NUM_TASKS": "4"}, {"PMI_SIZE": "4"}, {"PALS_RANKID": "1"},
    {"PALS_RANKID": "0", "PALS_LOCAL_SIZE": "4"}, {"PALS_RANKID": "0", "FLUX_JOB_SIZE": "4"}],
    ids=" ".join)
def test_copies_that_mpi_cannot_join_are_refused(tmp_path, variables):
    done = loopfold("aggregate", ROOT / "data", "-o", tmp_path / "s.h5", status=2, env=variables)
    assert "MPI cannot join" in done.stderr and "--serial" in done.stderr
    assert not os.listdir(tmp_path)


def test_a_single_task_of_pals_works(tmp_path):
    loopfold("aggregate", ROOT / "data", "-o", tmp_path / "s.h5", env={"PALS_RANKID": "0"})


@pytest.fixture
def without_ompio(tmp_path):
    """The variables of an Open MPI that was configured with --disable-io-ompio."""
    listing = subprocess.run([Path(MPIEXEC).with_name("ompi_info"), "--path", "pkglibdir"],
                             capture_output=True, text=True, check=True).stdout
    plugins = list(Path(listing.split(":", 1)[1].strip()).glob("mca_*.so"))
    if not any(plugin.name.startswith("mca_io_romio") for plugin in plugins):
        pytest.skip("ROMIO is not a plugin of this Open MPI")
    (tmp_path / "plugins").mkdir()
    for plugin in plugins:
        if not re.match("mca_(io_ompio|fcoll|fbtl|fs|sharedfp)[_.]", plugin.name):
            (tmp_path / "plugins" / plugin.name).symlink_to(plugin)
    return {"OMPI_MCA_mca_base_component_path": str(tmp_path / "plugins")}


@needs_open_mpi_4
def test_open_mpi_without_ompio_makes_the_same_store(tmp_path, without_ompio):
    job = small_campaign(tmp_path)
    loopfold("aggregate", "-j", job, "-o", tmp_path / "one.h5")
    loopfold("aggregate", "-j", job, "-o", tmp_path / "s.h5", ranks=3, env=without_ompio)
    assert_identical(tmp_path / "one.h5", tmp_path / "s.h5")


@needs_open_mpi_4
def test_compression_does_not_depend_on_the_layer(tmp_path, without_ompio):
    job = small_campaign(tmp_path)
    loopfold("aggregate", "-j", job, "-o", tmp_path / "one.h5")
    loopfold("aggregate", "-j", job, "-o", tmp_path / "s.h5", "--compress", ranks=3,
             env=without_ompio)
    assert_identical(tmp_path / "one.h5", tmp_path / "s.h5")


@needs_open_mpi_4
def test_a_path_with_a_colon_gets_ompio_even_if_the_site_prefers_romio(tmp_path):
    (tmp_path / "site.conf").write_text("io = ^ompio\nio_ompio_priority = 1\n")
    # ROMIO would take what precedes the colon for the name of a driver.
    log = mpirun(tmp_path, 2, "sh", "-c", f"{AGGREGATE} -o 12:00.h5",
                 env={"OMPI_MCA_mca_base_param_files": str(tmp_path / "site.conf")})
    assert writers(log) == [("12:00.h5", 2)]
