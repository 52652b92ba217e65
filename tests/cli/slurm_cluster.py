"""A private two-node Slurm, in network and process namespaces of its own.

It listens only on that namespace's loopback, and all its processes end with the first.
"""

import contextlib
import getpass
import os
import pty
import shutil
import socket
import subprocess
import time

import pytest

from support import PROGRAM, environment

PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
PROGRAMS = ["slurmctld", "slurmd", "sbatch", "ip", "unshare", "nsenter"]
AS_ROOT = os.geteuid() == 0
UNSHARE = ["unshare", *([] if AS_ROOT else ["--map-current-user", "--keep-caps"]),
           "--net", "--pid", "--mount-proc", "--kill-child"]

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort=26817
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/%n
TmpFS={folder}/tmp-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MailProg=/bin/true
ReturnToService=2
KillWait=5
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port=26821 CPUs=4
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port=26822 CPUs=4
PartitionName=test Nodes=ALL Default=YES State=UP
"""

# getaddrinfo ignores IPv4 while 127.0.0.1 is the only address. The shell lives until its standard
# input closes, so the cluster ends even if the test is killed.
START = """
ip link set lo up && ip addr add 127.0.0.2/8 dev lo || exit
slurmctld -D -i & slurmd -D -N n1 & slurmd -D -N n2 &
echo started && read -r _
"""

# Two nodes on one host would share the names of their shared-memory segments.
OVER_TCP = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,tcp",
            "OMPI_MCA_btl_tcp_if_include": "lo", "OMPI_MCA_oob_tcp_if_include": "lo"}


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.05)
    return result


class Cluster:
    def __init__(self, holder, variables):
        self.variables = variables
        user = [] if AS_ROOT else ["--user", "--preserve-credentials"]
        self.enter = ["nsenter", f"--target={holder.pid}", "--net", *user]

    def run(self, *command, cwd=None, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE):
        return subprocess.run([*self.enter, *map(str, command)], env=self.variables, cwd=cwd,
                              stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, text=True,
                              timeout=180, check=False)

    def run_at_terminal(self, *command, cwd):
        """For srun --pty. Nothing reads the terminal, so the command must print little."""
        ours, theirs = pty.openpty()
        with open(ours, "rb"), open(theirs, "wb") as terminal:
            done = self.run(*command, cwd=cwd, stdin=terminal, stdout=terminal)
        assert "disregarding --pty" not in done.stderr
        return done

    def idle(self):
        return self.run("sinfo", "-h", "-N", "-o", "%t").stdout.split() == ["idle", "idle"]

    def finished(self, job):
        """A job's fields, once it has ended."""
        def ended():
            words = self.run("scontrol", "show", "job", job).stdout.split()
            fields = dict(word.split("=", 1) for word in words if "=" in word)
            return fields["JobState"] in ("COMPLETED", "FAILED", "CANCELLED") and fields
        return wait_until(ended, f"job {job}")


@contextlib.contextmanager
def private_cluster(folder):
    absent = [name for name in PROGRAMS if not shutil.which(name, path=PATH)]
    if absent:
        pytest.skip(f"not installed: {', '.join(absent)}")
    probe = subprocess.run([*UNSHARE, "ip", "link", "set", "lo", "up"], env={"PATH": PATH},
                           capture_output=True, text=True, check=False)
    if probe.returncode:
        pytest.skip(f"cannot make a network namespace: {probe.stderr.strip()}")

    for name in ("state", "n1", "n2", "tmp-n1", "tmp-n2"):
        (folder / name).mkdir()
    (folder / "slurm.conf").write_text(CONFIGURATION.format(
        host=socket.gethostname().split(".")[0], user=getpass.getuser(), folder=folder))
    # The tests may themselves be running in a job of a real cluster.
    variables = {name: value for name, value in environment(OVER_TCP).items()
                 if not name.startswith(("SLURM", "SBATCH", "SRUN"))}
    variables.update(PATH=PATH, SLURM_CONF=str(folder / "slurm.conf"), LOOPFOLD=PROGRAM)

    with open(folder / "daemons.log", "w") as log, \
            subprocess.Popen([*UNSHARE, "sh", "-c", START], env=variables, stdin=subprocess.PIPE,
                             stdout=subprocess.PIPE, stderr=log, text=True) as holder:
        assert holder.stdout.readline() == "started\n", f"see {log.name}"
        cluster = Cluster(holder, variables)
        wait_until(cluster.idle, f"two idle nodes; see {log.name}")
        yield cluster
