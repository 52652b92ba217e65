"""Kills, full disks and failing system calls: the old store is intact, or the new one is whole."""

import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from stores import assert_same_tables, faults, litter, small_campaign
from support import SANITIZED, SWEEPS, cases, command, environment, loopfold, write


class Case:
    """An old store, and an update that adds to it."""

    def __init__(self, folder):
        self.job = small_campaign(folder, loops=1500, repeats=2)
        self.old, self.new = folder / "old.h5", folder / "new.h5"
        loopfold("aggregate", "-j", self.job, "-o", self.old)
        small_campaign(folder, loops=1500, repeats=4)
        loopfold("aggregate", "-j", self.job, "-o", self.new)

    def prepare(self, folder):
        shutil.copy(self.old, folder / "s.h5")
        return self.arguments(folder / "s.h5")

    def arguments(self, store):
        return ["aggregate", "-j", self.job, "-o", store, "--update"]

    def is_old(self, store):
        return store.read_bytes() == self.old.read_bytes()

    def outcome(self, store, status):
        if self.is_old(store):
            assert status != 0
            return "old"
        loopfold("verify", store)
        assert_same_tables(self.new, store)
        return "new"


class Removal(Case):
    """A store, and a removal from it."""

    def __init__(self, folder, update):
        self.old, self.new = update.new, shutil.copy(update.new, folder / "new.h5")
        loopfold(*self.arguments(self.new))

    def arguments(self, store):
        return ["remove", store, "--where", "repeat=3"]


@pytest.fixture(scope="module")
def removal(case, tmp_path_factory):
    return Removal(tmp_path_factory.mktemp("removal"), case)


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    return Case(tmp_path_factory.mktemp("case"))


def start(arguments, ranks, scratch, **settings):
    # A killed Open MPI leaves its shared memory and its session behind.
    extra = {"OMPI_MCA_btl_vader_backing_directory": str(scratch),
             "OMPI_MCA_orte_tmpdir_base": str(scratch), **faults(**settings)}
    return subprocess.Popen(command(*arguments, ranks=ranks), env=environment(extra), text=True,
                            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                            stderr=subprocess.PIPE)


def family(process):
    """A process's id, then those of its descendants."""
    found = [process]
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        with suppress(OSError):
            found += [each for child in listing.read_text().split() for each in family(int(child))]
    return found


def send(processes, number):
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process, number)


def state_of(process):
    """As ps shows it: T is stopped, and Z is ended."""
    with suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0]
    return "Z"


def wait_until(condition, job=None):
    deadline = time.monotonic() + 60
    while not condition() and not (job and job.poll() is not None):
        assert time.monotonic() < deadline
        time.sleep(0.0005)


def has_temporary(folder):
    return any(".tmp-" in name for name in litter(folder))


def steps_of(arguments, ranks, scratch):
    """The rank and name of each write, sync and rename in one run of a job."""
    log = write(scratch / "calls", "")
    loopfold(*arguments, ranks=ranks, env=faults(log=log))
    return sorted(re.findall(r"^(\d+) step (.*)", log.read_text(), re.MULTILINE))


def stopped_job(arguments, scratch, ranks=None, rank=0, step="write 1"):
    """A job that holds the lock, and of which one rank has stopped before a step."""
    job = start(arguments, ranks, scratch, stop=step, rank=rank)
    wait_until(lambda: "T" in map(state_of, family(job.pid)), job)
    assert job.poll() is None, job.stderr.read()
    return job


def interrupt(job, choose_victims, number):
    """Sends a signal to some of a stopped job's processes, and waits for all of them to end."""
    processes = family(job.pid)
    # The stopped rank comes first, since the death of its launcher or of a peer would wake it.
    victims = sorted(choose_victims(processes), key=lambda each: state_of(each) != "T")
    send(victims, number)
    send(processes, signal.SIGCONT)
    assert "another job" not in job.communicate(timeout=60)[1]
    wait_until(lambda: set(map(state_of, processes)) == {"Z"})
    # MPICH's mpiexec often exits 0 on SIGTERM, whatever program it runs.
    is_launcher_terminated = len(processes) > 1 and job.pid in victims and number == signal.SIGTERM
    return None if is_launcher_terminated else job.returncode


@pytest.mark.parametrize("kind, ranks", [("case", None), ("case", 2), ("case", 3),
                                         ("removal", None)])
def test_kills_at_random_steps(request, tmp_path, tmp_path_factory, kind, ranks):
    case = request.getfixturevalue(kind)
    rng, scratch = random.Random(f"{kind} {ranks}"), tmp_path_factory.mktemp("mpi")
    steps = steps_of(case.prepare(tmp_path), ranks, scratch)

    def outcome(rank, step, choose_victims, number):
        job = stopped_job(case.prepare(tmp_path), scratch, ranks, rank, step)
        return case.outcome(tmp_path / "s.h5", interrupt(job, choose_victims, number))

    def all_or_the_launcher_or_a_rank(processes):
        return rng.choice([processes, processes[:1], [rng.choice(processes[-(ranks or 1):])]])

    assert outcome(0, "publish 1", list, signal.SIGKILL) == "old"
    assert outcome(0, "sync-directory 1", list, signal.SIGKILL) == "new"
    for _ in range(50 if SWEEPS else 3):
        outcome(*rng.choice(steps), all_or_the_launcher_or_a_rank,
                rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM]))
    loopfold(*case.prepare(tmp_path))
    assert not litter(tmp_path)


@pytest.fixture(scope="module")
def own_mounts(tmp_path_factory):
    """The start of a command line that may mount a tmpfs, which only it sees."""
    prefix = ["unshare", "-m" if os.geteuid() == 0 else "-rm"]
    probe = [*prefix, "mount", "-t", "tmpfs", "tmpfs", tmp_path_factory.mktemp("probe")]
    if not shutil.which("unshare") or subprocess.run(probe, check=False).returncode:
        pytest.skip("no private mount namespace here")
    return prefix


@pytest.mark.parametrize("ranks", [1, 2, 4, 8])
@pytest.mark.parametrize("room", cases([0.3, 0.95], [0, 0.1, 0.5, 0.7, 0.85, 0.995, 1.5]))
@pytest.mark.parametrize("options", cases([[]], [["--compress"]]), ids=str)
def test_full_disk(case, own_mounts, tmp_path, ranks, room, options):
    fill_the_disk(case, own_mounts, tmp_path, ranks, room, options)


@pytest.mark.parametrize("room", [0, 0.3, 0.95, 1.5])
def test_full_disk_in_a_removal(removal, own_mounts, tmp_path, room):
    fill_the_disk(removal, own_mounts, tmp_path, None, room, [])


def fill_the_disk(case, own_mounts, tmp_path, ranks, room, options):
    """`room` is the free space, as a share of what the new store needs without compression."""
    disk = tmp_path / "disk"
    disk.mkdir()
    size = case.old.stat().st_size + int(room * case.new.stat().st_size)
    script = ('mount -t tmpfs -o size="$0" tmpfs disk && cp "$1" disk/s.h5 || exit 99; shift; '
              '"$@"; status=$?; cp -a disk after; exit $status')
    done = subprocess.run(
        [*own_mounts, "sh", "-c", script, str(size), case.old,
         *command(*case.arguments("disk/s.h5"), *options, ranks=ranks)],
        cwd=tmp_path, env=environment({"OMPI_MCA_btl_vader_backing_directory": str(tmp_path)}),
        stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120, check=False)
    outcome = case.outcome(tmp_path / "after/s.h5", done.returncode)
    assert options or outcome == ("new" if room > 1 else "old")
    if outcome == "old":
        assert done.returncode == 1 and done.stderr.count("loopfold: error:") == 1, done.stderr
        assert "No space left" in done.stderr, done.stderr
        assert not has_temporary(tmp_path / "after")


@pytest.mark.parametrize("fault, ranks, rank, message", [
    ("lost_write", None, 0, "did not read back"), ("lost_write", 3, 2, "did not read back"),
    ("sync_error", None, 0, "Input/output error"), ("sync_error", 3, 1, "Input/output error"),
    ("late_full_disk", 3, 0, "No space left"), ("late_full_disk", 3, 2, "No space left"),
    ("no_memory", None, 0, "out of memory"), ("no_memory", 3, 2, "out of memory"),
    ("no_locks", 2, 0, "HDF5_USE_FILE_LOCKING=FALSE")])
def test_one_ranks_failure_ends_the_job_with_one_message(case, tmp_path, fault, ranks, rank,
                                                         message):
    done = loopfold(*case.prepare(tmp_path), ranks=ranks, status=1,
                    env=faults(fault=fault, rank=rank))
    assert done.stderr.count("loopfold: error:") == 1 and message in done.stderr
    assert "HDF5-DIAG" not in done.stderr
    assert fault == "late_full_disk" or not re.search("space|full", done.stderr.split("s.h5")[-1])
    assert case.is_old(tmp_path / "s.h5") and not has_temporary(tmp_path)


def test_the_remedy_for_no_locks_works(case, tmp_path):
    variables = {**faults(fault="no_locks"), "HDF5_USE_FILE_LOCKING": "FALSE"}
    loopfold(*case.prepare(tmp_path), env=variables)
    loopfold("verify", tmp_path / "s.h5", env=faults(fault="no_locks"))
    assert case.outcome(tmp_path / "s.h5", 0) == "new" and not litter(tmp_path)


def test_file_size_limit(case, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    assert "File too large" in loopfold(*case.prepare(tmp_path), status=1, preexec_fn=limit).stderr
    assert case.is_old(tmp_path / "s.h5") and not litter(tmp_path)


@pytest.mark.skipif(SANITIZED, reason="the sanitizer reserves terabytes of addresses")
@pytest.mark.parametrize("arguments, message", [
    (["-j", "/dev/zero"], "limit of 64 MiB"), (["--files-from", "/dev/zero"], "limit of 64 MiB"),
    (["-j", "nested.json"], "limit of 32 levels"), (["deep"], "limit of 64 directories")])
def test_limits_hold_under_a_cap_on_memory_and_time(tmp_path, arguments, message):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

    (tmp_path / "nested.json").write_text('{"inputs":' * 1000000)
    tmp_path.joinpath("deep", *"d" * 200).mkdir(parents=True)
    done = loopfold("aggregate", *arguments, cwd=tmp_path, status=None, preexec_fn=cap)
    assert done.returncode in (1, 2) and message in done.stderr


def test_sync_then_rename_then_sync_the_directory(case, tmp_path):
    loopfold(*case.prepare(tmp_path), ranks=2, env=faults(log=tmp_path / "calls"))
    calls = [line for line in (tmp_path / "calls").read_text().splitlines()
             if " fsync " in line or line.endswith("rename " + str(tmp_path / "s.h5"))]
    assert calls[-3:] == ["1 fsync file", f"0 rename {tmp_path}/s.h5", "0 fsync directory"]
    assert "0 fsync file" in calls


@pytest.mark.parametrize("options", [[], ["--compress", "--hint", "striping_factor=2"]], ids=str)
def test_every_rank_has_closed_the_file_before_the_read_back(case, tmp_path, options):
    """A client of NFS that keeps a file open also keeps its stale pages."""
    loopfold(*case.prepare(tmp_path), *options, ranks=3, env=faults(log=tmp_path / "calls"))
    calls = [line.split() for line in (tmp_path / "calls").read_text().splitlines()]
    openings = [(rank, *detail) for rank, call, *detail in calls if call == "open"]
    last_write = max(i for i, (_, mode, _, _) in enumerate(openings) if mode == "write")
    for rank in "012":
        # The descriptors that it had, read-only and writable, at each opening of the read-back.
        held = [opening[2:] for opening in openings[last_write:] if opening[:2] == (rank, "read")]
        assert len(held) > 1 and held[0] == ("0", "0")
        assert {writable for _, writable in held} == {"0"}


def test_of_two_writers_one_exits_1(case, tmp_path):
    first = stopped_job(case.prepare(tmp_path), tmp_path)
    try:
        second = loopfold("aggregate", "-j", case.job, "-o", tmp_path / "s.h5", "--update",
                          status=1)
    finally:
        first.send_signal(signal.SIGCONT)
    assert f"another job (process {first.pid} " in second.stderr
    first.communicate(timeout=60)
    assert first.returncode == 0 and case.outcome(tmp_path / "s.h5", 0) == "new"


def test_a_store_that_changed_behind_the_lock_is_not_replaced(case, tmp_path):
    job = stopped_job(case.prepare(tmp_path), tmp_path)
    shutil.copy(case.old, tmp_path / "other")
    (tmp_path / "other").rename(tmp_path / "s.h5")
    job.send_signal(signal.SIGCONT)
    assert "something else wrote" in job.communicate(timeout=60)[1] and job.returncode == 1


def test_ranks_that_outlive_their_launcher_do_not_block_the_next_job(case, tmp_path):
    (tmp_path / "out").mkdir()
    job = stopped_job(case.prepare(tmp_path / "out"), tmp_path, ranks=2)
    processes = family(job.pid)
    job.kill()
    job.wait(timeout=60)
    send(processes[1:], signal.SIGCONT)
    job.stderr.close()
    loopfold("aggregate", "-j", case.job, "-o", tmp_path / "out/s.h5", "--update")
    assert case.outcome(tmp_path / "out/s.h5", 0) == "new"


def test_sigterm_leaves_the_old_store_and_nothing_else(case, tmp_path):
    job = stopped_job(case.prepare(tmp_path), tmp_path)
    job.terminate()
    job.send_signal(signal.SIGCONT)
    assert "no store was changed" in job.communicate(timeout=60)[1]
    assert job.returncode == -signal.SIGTERM
    assert case.is_old(tmp_path / "s.h5") and not litter(tmp_path)


def test_what_a_killed_job_leaves_is_cleared_by_the_next(case, tmp_path):
    job = stopped_job(case.prepare(tmp_path), tmp_path)
    job.kill()
    job.communicate(timeout=60)
    temporary, = [name for name in litter(tmp_path) if name != ".s.h5.lock"]
    for name in (f"{temporary}.data.1", f"{temporary}.metadata.12", ".s.h5.tmp-notes.txt"):
        (tmp_path / name).touch()
    loopfold(*case.prepare(tmp_path))
    assert litter(tmp_path) == [".s.h5.tmp-notes.txt"]
