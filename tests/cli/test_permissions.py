"""Groups, ACLs and links of the three kinds of file that loopfold writes."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from oneview import experiment
from stores import litter
from support import PROGRAM, environment, loopfold, loops_report, write

OTHER_USER, OTHER_GROUP = 54321, 54322
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")


@pytest.fixture(name="folder")
def folder_that_others_can_reach():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        write(folder / "a.tsv", loops_report([("a.c:10-12", 5)])).chmod(0o644)
        loopfold("aggregate", "a.tsv", "-o", "s.h5", cwd=folder)
        (folder / "s.h5").chmod(0o644)
        (folder / "out").mkdir()
        yield folder


WRITERS = {
    "store": (None, ["aggregate", "a.tsv", "--update"]),
    "store on two ranks with a hint": (2, ["aggregate", "a.tsv", "--hint", "striping_factor=2"]),
    "report": (None, ["report", "s.h5"]),
    "export": (None, ["export", "s.h5", "--to", "csv"])}


@pytest.fixture(name="make", params=WRITERS)
def writer_of_one_kind(request, folder):
    ranks, arguments = WRITERS[request.param]
    return lambda path, **options: loopfold(*arguments, "-o", path, cwd=folder, ranks=ranks,
                                            **options)


def set_acl(path, *arguments):
    if subprocess.run(["setfacl", *arguments, path], check=False).returncode:
        pytest.skip("this file system has no ACLs")


def permissions(path):
    listing = subprocess.run(["getfacl", "-np", path], capture_output=True, text=True, check=True)
    return listing.stdout.splitlines()[1:]


def test_a_replaced_file_keeps_its_acl(folder, make):
    path = folder / "out/x"
    make(path)
    path.chmod(0o600)
    set_acl(path, "-m", f"user:{OTHER_USER}:rw")
    before, inode = permissions(path), path.stat().st_ino
    make(path)
    assert "group::---" in before and permissions(path) == before and path.stat().st_ino != inode


def test_a_replaced_file_does_not_gain_the_default_acl(folder, make):
    path = folder / "out/x"
    make(path)
    before = permissions(path)
    set_acl(folder / "out", "-dm", f"user:{OTHER_USER}:rw")
    make(path)
    assert permissions(path) == before


@needs_root
def test_a_replaced_file_keeps_its_owner_and_group(folder, make):
    path = folder / "out/x"
    make(path)
    os.chown(path, OTHER_USER, OTHER_GROUP)
    path.chmod(0o660)
    make(path)
    status = path.stat()
    assert (status.st_uid, status.st_gid) == (OTHER_USER, OTHER_GROUP)
    assert status.st_mode & 0o777 == 0o660


@pytest.mark.parametrize("has_default_acl", [False, True])
def test_a_new_file_is_like_any_other(folder, make, has_default_acl):
    if os.geteuid() == 0:
        os.chown(folder / "out", -1, OTHER_GROUP)
        (folder / "out").chmod(0o2775)
    if has_default_acl:
        set_acl(folder / "out", "-dm", f"user:{OTHER_USER}:rw,other::-")
    make("out/x", umask=0o027)
    subprocess.run(["touch", "out/any"], cwd=folder, umask=0o027, check=True)
    assert permissions(folder / "out/x") == permissions(folder / "out/any")


def test_links_are_followed_even_to_a_file_that_is_not_there_yet(folder, make):
    (folder / "out/second").symlink_to("x")
    (folder / "first").symlink_to("out/second")
    for _ in range(2):
        make("first")
        assert (folder / "first").is_symlink() and (folder / "out/second").is_symlink()
        assert (folder / "out/x").stat().st_size and not litter(folder / "out")


def as_another_user(folder, *arguments, groups=()):
    program = shutil.copy(PROGRAM, folder)
    return subprocess.run([program, *arguments], cwd=folder, user=OTHER_USER, group=OTHER_USER,
                          extra_groups=groups, env=environment(), capture_output=True, text=True,
                          timeout=120, check=False)


@needs_root
@pytest.mark.parametrize("kind", ["store", "report", "export"])
def test_a_member_of_the_team_keeps_the_group_and_the_acl(folder, kind):
    arguments, path = [*WRITERS[kind][1], "-o", "out/x"], folder / "out/x"
    loopfold(*arguments, cwd=folder)
    (folder / "out").chmod(0o777)
    os.chown(path, 0, OTHER_GROUP)
    path.chmod(0o660)
    set_acl(path, "-m", "user:0:rw")
    before = permissions(path)
    done = as_another_user(folder, *arguments, groups=[OTHER_GROUP])
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    assert permissions(path) == [f"# owner: {OTHER_USER}", *before[1:]]


@needs_root
@pytest.mark.parametrize("kind", ["store", "report", "export"])
def test_a_sticky_directory_fails_before_the_work(folder, kind):
    arguments, path = [*WRITERS[kind][1], "-o", "out/x"], folder / "out/x"
    loopfold(*arguments, cwd=folder)
    (folder / "out").chmod(0o1777)
    path.chmod(0o666)
    before = path.read_bytes()
    write(folder / "a.tsv", "reading this would be a rejection")
    done = as_another_user(folder, *arguments)
    assert done.returncode == 1 and "sticky" in done.stderr and done.stderr.count("\n") == 1
    assert path.read_bytes() == before and not litter(folder / "out")


@pytest.mark.parametrize("command", [["report"], ["export", "--to", "csv"]], ids=str)
@pytest.mark.parametrize("target, kind", [
    ("a.tsv", "report"), ("link.tsv", "report"), ("damaged.tsv", "report"), ("job.json", "job"),
    ("x/shared/run_0/local_vars.csv", "experiment"), ("x/RESULTS/exec_one_html/index.html", "ONE"),
    ("x/config.json", "experiment"), ("s.h5", "HDF5")])
def test_no_input_is_overwritten(folder, command, target, kind):
    for name, text in experiment().items():
        write(folder / "x" / name, text)
    (folder / "link.tsv").symlink_to("a.tsv")
    write(folder / "damaged.tsv", (folder / "a.tsv").read_text().replace("5.00\t1", "x\t1"))
    write(folder / "job.json", {"inputs": ["*.tsv", "x"]})
    loopfold("aggregate", "-j", "job.json", "-o", "s.h5", cwd=folder, status=3)
    before = (folder / target).read_bytes()
    done = loopfold(*command, "s.h5", "-o", target, cwd=folder, status=2)
    assert kind in done.stderr and (folder / target).read_bytes() == before


def test_every_output_of_its_own_may_be_overwritten_even_inside_an_experiment(folder):
    for name, text in experiment().items():
        write(folder / "x" / name, text)
    loopfold("aggregate", "x", "-o", "s.h5", "--update", cwd=folder)
    lines = [["report"], *(["export", "--to", form, "--table", name]
                           for form in ("csv", "tsv", "json")
                           for name in ("observations", "sites", "stats", "settings"))]
    for line in (*lines, lines[0]):
        loopfold(*line, "s.h5", "-o", "x/mine", cwd=folder)
