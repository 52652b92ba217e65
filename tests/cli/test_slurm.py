"""The shipped batch script, and the ways to start aggregate, on a real Slurm."""

import itertools
import re
import tarfile

import pytest

from launchers import AGGREGATE, IS_OPEN_MPI, build_caller, needs_open_mpi_4, writers
from runs_with_facts import add_run
from slurm_cluster import private_cluster, wait_until
from stores import assert_same_tables
from support import MPIEXEC, PROGRAM, ROOT, loopfold, loops_report, named, table, write
from tutorial_runs import ARCHIVE

SCRIPT = ROOT / "slurm" / "aggregate.sbatch"
PLUGIN = "pmix" if IS_OPEN_MPI else "pmi2"
VARIANTS, THREADS, REPEATS, LOOPS = 12, (1, 2, 4, 8, 16), 5, 40
RUNS = VARIANTS * len(THREADS) * REPEATS


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with private_cluster(tmp_path_factory.mktemp("slurm")) as started:
        yield started


@pytest.fixture
def campaign(tmp_path):
    """Loops that scale perfectly; in v7 the first takes twice as long."""
    for variant, threads, repeat in itertools.product(range(VARIANTS), THREADS, range(REPEATS)):
        times = [(16 * (1 + loop) * (2 if (variant, loop) == (7, 0) else 1)) / threads
                 + 0.01 * (repeat - 2) for loop in range(LOOPS)]
        loops = [(f"k.c:{10 * loop + 1}-{10 * loop + 5}", time) for loop, time in enumerate(times)]
        write(tmp_path / f"runs/v{variant}/t{threads}/r{repeat}.tsv",
              loops_report(loops, total=1.25 * sum(times), threads=threads))
    write(tmp_path / "job.json", {
        "inputs": ["runs/{variant}/t{threads}/r{repeat}.tsv"], "output": "store.h5",
        "scaling": {"over": "threads"}, "compare": {"by": "variant", "baseline": "v0"}})
    return tmp_path


def submit(cluster, folder, *arguments, script=SCRIPT):
    done = cluster.run("sbatch", "--parsable", "-A", "project", "-p", "test", script, *arguments,
                       cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def expect_status(cluster, folder, job, status):
    fields = cluster.finished(job)
    log = (folder / f"loopfold-{job}.out").read_text()
    assert fields["ExitCode"] == f"{status}:0", log
    return fields, log


def test_two_nodes_make_the_store_that_one_process_makes(cluster, campaign):
    fields, log = expect_status(cluster, campaign, submit(cluster, campaign), 0)
    assert fields["NodeList"] == "n[1-2]"
    assert "\r" not in log and "\x1b" not in log

    store = campaign / "store.h5"
    assert len(table(store, "runs")) == RUNS
    assert len(table(store, "observations")) == RUNS * LOOPS
    changed = named(store, "compare").query("verdict in ('slower', 'faster')")
    assert len(changed) == len(THREADS)
    assert all("v7" in config for config in changed.config)
    assert list(changed.speedup) == pytest.approx([0.5] * len(THREADS))

    loopfold("aggregate", "-j", "job.json", "-o", "alone.h5", cwd=campaign)
    assert_same_tables(campaign / "alone.h5", store)


def test_the_nightly_job_ends_with_the_status_of_the_gate(cluster, tmp_path):
    write(tmp_path / "nightly.json", {"inputs": ["runs/{night}"]})

    def tonight(night, status, *options):
        job = submit(cluster, tmp_path, "nightly.json", "nightly.h5", night, *options,
                     script=ROOT / "slurm/nightly.sbatch")
        return expect_status(cluster, tmp_path, job, status)[1]

    for night in range(1, 6):
        add_run(tmp_path / f"runs/{night}", 100 + night / 10)
    assert "The 5% gate passed" in tonight(5, 0)
    assert "there is no run of night 6" in tonight(6, 1)
    add_run(tmp_path / "runs/7", 150)
    assert "add --since 7" in tonight(7, 4)
    tonight(7, 0, "--since", "7")


def test_the_jobs_of_the_tutorial(cluster, tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path)
    for name, text in re.findall(r"^```json (\S+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        write(tmp_path / name, text)
    sweep, nightly = re.findall(r"^sbatch -A ACCOUNT -p PARTITION (\S+) (.*)", page, re.MULTILINE)
    for (script, arguments), status in ((sweep, 0), (nightly, 4)):
        job = submit(cluster, tmp_path, *arguments.split(), script=ROOT / script)
        expect_status(cluster, tmp_path, job, status)
    assert len(table(tmp_path / "sweep.h5", "configs")) == 8


def test_the_job_ends_with_the_status_of_aggregate(cluster, campaign):
    write(campaign / "not a report.txt", "nothing\n")
    job = submit(cluster, campaign, "-j", "job.json", "not a report.txt")
    _, log = expect_status(cluster, campaign, job, 3)
    assert "not a report.txt" in log
    assert len(table(campaign / "store.h5", "runs")) == RUNS


def srun(cluster, folder, options, *command):
    done = cluster.run("srun", *options.split(), *command, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("plugin", ["none", "cray_shasta"])
def test_srun_without_a_plugin_that_mpi_knows_is_refused(cluster, tmp_path, plugin):
    """With one task on each node of a batch job, task 0 is most like the batch script itself."""
    done = cluster.run("sbatch", "--parsable", "-N2", "-n2", "-o", "loopfold-%j.out", "--wrap",
                       f"srun --mpi={plugin} {AGGREGATE} -o s.h5", cwd=tmp_path)
    _, log = expect_status(cluster, tmp_path, done.stdout.strip(), 2)
    assert log.count("--mpi=pmix") == log.count("--serial") == 2
    assert not list(tmp_path.glob("*s.h5*"))


@pytest.mark.parametrize("options", ["", "--pty"])
def test_a_wrapper_script_stays_a_rank(cluster, tmp_path, options):
    write(tmp_path / "wrapper", f"{AGGREGATE} -o s.h5 2>>log\nexit\n")
    done = cluster.run_at_terminal("srun", "-N2", "-n4", f"--mpi={PLUGIN}", *options.split(),
                                   "bash", "wrapper", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert writers((tmp_path / "log").read_text()) == [("s.h5", 4)]


@pytest.mark.parametrize("plugin", ["none", "pmix", "pmi2"])
def test_an_interactive_shell_works_alone_and_can_launch_ranks(cluster, tmp_path, plugin):
    # The one shell that has a terminal runs this at its first prompt.
    write(tmp_path / "typed", f"""exec >log 2>&1
        {AGGREGATE} -o plain.h5
        : $({AGGREGATE} -o substituted.h5)
        sh -c "{AGGREGATE} -o script.h5; exit"
        srun --overlap -n2 --mpi={PLUGIN} sh -c "{AGGREGATE} -o srun.h5; exit"
        SLURM_OVERLAP=1 {MPIEXEC} -n 2 {AGGREGATE} -o mpirun.h5
        exit""")
    done = cluster.run_at_terminal(
        "env", "PROMPT_COMMAND=. ./typed", "HISTFILE=", "srun", "-n4", f"--mpi={plugin}", "--pty",
        "bash", "--norc", cwd=tmp_path)
    log = (tmp_path / "log").read_text()
    assert writers(log) == [("mpirun.h5", 2), ("plain.h5", 1), ("script.h5", 1), ("srun.h5", 2),
                            ("substituted.h5", 1)], log + done.stderr


@pytest.mark.parametrize("step, tasks", [("-n4 --mpi=none", 1), ("-n4 --mpi=pmix", 4),
                                         ("-N2 -n2 --mpi=pmi2", 1)])
def test_a_job_submitted_from_a_step_is_not_part_of_it(cluster, tmp_path, step, tasks):
    write(tmp_path / "job", f"#!/bin/sh\n{AGGREGATE} -o s.h5\n")
    submit_once = f"[ $SLURM_PROCID != 0 ] || sbatch --parsable -n{tasks} -o loopfold-%j.out job"
    job = srun(cluster, tmp_path, step, "sh", "-c", submit_once).stdout.strip()
    assert writers(expect_status(cluster, tmp_path, job, 0)[1]) == [("s.h5", 1)]


@pytest.mark.parametrize("plugin", ["none", "pmix"])
def test_serial_tasks_each_write_their_own_store(cluster, tmp_path, plugin):
    done = srun(cluster, tmp_path, f"-n2 --mpi={plugin}", "sh", "-c",
                f"{AGGREGATE} --serial -o $SLURM_PROCID.h5")
    assert writers(done.stderr) == [("0.h5", 1), ("1.h5", 1)]


@pytest.mark.parametrize("plugin", ["pmix", "pmi2", "cray_shasta"])
def test_a_single_task_can_aggregate_twice(cluster, tmp_path, plugin):
    done = srun(cluster, tmp_path, f"-n1 --mpi={plugin}", "sh", "-c",
                f"{AGGREGATE} -o a.h5 && {AGGREGATE} -o b.h5")
    assert writers(done.stderr) == [("a.h5", 1), ("b.h5", 1)]


@pytest.mark.parametrize("option", ["--serial", pytest.param("", marks=needs_open_mpi_4)])
def test_an_mpi_program_can_call_aggregate(cluster, tmp_path, option):
    done = srun(cluster, tmp_path, f"-n2 --mpi={PLUGIN}", build_caller(tmp_path),
                f"{AGGREGATE} -o s.h5 {option}")
    assert writers(done.stderr) == [("s.h5", 1)]


@pytest.mark.parametrize("options", ["-n1 --mpi=pmi2", "-n3 --mpi=pmi2", "-n3 --mpi=pmix"])
def test_help_is_printed_once_with_any_plugin(cluster, tmp_path, options):
    done = srun(cluster, tmp_path, options, PROGRAM, "aggregate", "--help")
    assert done.stdout.count("Usage:") == 1


def test_scancel_leaves_the_old_store_and_does_not_block_the_next_job(cluster, campaign):
    store = campaign / "store.h5"
    loopfold("aggregate", "runs/v0/t1/r0.tsv", "-o", store, cwd=campaign)
    old = store.read_bytes()

    # Links to one large report keep the job reading for many seconds, at no cost in space.
    large = write(campaign / "large.tsv", loops_report([("k.c:1-5", 1)]) + "\n" * 5_000_000)
    (campaign / "slow").mkdir()
    for number in range(2000):
        (campaign / f"slow/{number}.tsv").hardlink_to(large)
    write(campaign / "slow.json", {"inputs": ["slow/{number}.tsv"], "output": "store.h5"})

    job = submit(cluster, campaign, "-j", "slow.json", "--force")
    wait_until(lambda: list(campaign.glob(".store.h5.tmp-*")), "the temporary file")
    assert cluster.run("scancel", job).returncode == 0
    assert cluster.finished(job)["JobState"] == "CANCELLED"
    wait_until(cluster.idle, "the job's tasks to end")
    assert store.read_bytes() == old

    expect_status(cluster, campaign, submit(cluster, campaign, "-j", "job.json", "--force"), 0)
    assert len(table(store, "runs")) == RUNS
    assert not list(campaign.glob(".store.h5.tmp-*"))
