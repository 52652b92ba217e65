"""The shipped batch script, on a real Slurm."""

import itertools

import pytest

from slurm_cluster import private_cluster, wait_until
from stores import assert_same_tables
from support import PROGRAM, ROOT, loopfold, loops_report, named, table, write

SCRIPT = ROOT / "slurm" / "aggregate.sbatch"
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


def submit(cluster, folder, *arguments):
    done = cluster.run("sbatch", "--parsable", "-A", "project", "-p", "test", SCRIPT, *arguments,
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


def test_the_job_ends_with_the_status_of_aggregate(cluster, campaign):
    write(campaign / "not a report.txt", "nothing\n")
    job = submit(cluster, campaign, "-j", "job.json", "not a report.txt")
    _, log = expect_status(cluster, campaign, job, 3)
    assert "not a report.txt" in log
    assert len(table(campaign / "store.h5", "runs")) == RUNS


def test_srun_without_an_mpi_plugin_is_refused(cluster, campaign):
    done = cluster.run("srun", "-p", "test", "-N2", "-n2", "--mpi=none", PROGRAM, "aggregate",
                       "-j", "job.json", cwd=campaign)
    assert done.returncode == 2, done.stderr
    assert "--mpi" in done.stderr
    assert not list(campaign.glob("*store.h5*"))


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
