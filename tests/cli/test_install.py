"""What `cmake --install` delivers, used from outside the tree."""

import ast
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import PROGRAM, ROOT, SANITIZED, loopfold, named

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build is not for installing")


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, check=False,
                          **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after it was installed, so that no path of its own can be built in."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", Path(PROGRAM).parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "prefix")


@pytest.fixture(scope="module")
def store(prefix):
    path = prefix.parent / "samples.h5"
    run(prefix / "bin/loopfold", "aggregate", "-j", prefix / "share/loopfold/jobs/samples.json",
        "-o", path, cwd=prefix.parent)
    return path


@pytest.fixture
def example(prefix, tmp_path):
    return shutil.copytree(prefix / "share/loopfold/examples/read_stats", tmp_path / "example")


def library(prefix):
    return next(prefix.rglob("libloopfold.so"))


def check_example(program, store):
    rows = [line.split("\t") for line in run(program, store).stdout.splitlines()]
    stats = named(store, "stats")
    assert len(rows) > 100
    assert [(config, loop, float(median)) for config, loop, median in rows] == \
        list(zip(stats.config, stats.loop, stats.median_s))


def test_a_program_finds_the_library_by_find_package(prefix, example, store):
    run("cmake", "-S", example, "-B", example / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", example / "build")
    check_example(example / "build/read_stats", store)


def test_a_program_finds_the_library_by_pkg_config(prefix, example, store):
    folder = library(prefix).parent
    flags = run("pkg-config", "--cflags", "--libs", "loopfold",
                env={**os.environ, "PKG_CONFIG_PATH": str(folder / "pkgconfig")}).stdout
    run("cc", "-std=c99", "-Wall", "-Werror", "read_stats.c", *shlex.split(flags),
        f"-Wl,-rpath,{folder}", "-o", "read_stats", cwd=example)
    check_example(example / "read_stats", store)


def test_python_finds_the_module(prefix, store, tmp_path):
    script = f"import loopfold; print(len(loopfold.read_table({str(store)!r}, 'stats')))"
    done = run(sys.executable, "-c", script, cwd=tmp_path,
               env={**os.environ, "PYTHONPATH": str(prefix / "lib/python3/dist-packages")})
    assert int(done.stdout) == len(named(store, "stats"))


def test_the_library_exports_its_header_and_nothing_else(prefix):
    declared = re.findall(r"(loopfold_\w+)\(", (prefix / "include/loopfold/loopfold.h").read_text())
    symbols = run("nm", "--dynamic", "--defined-only", library(prefix)).stdout.splitlines()
    assert {line.split()[-1] for line in symbols} == set(declared)
    assert re.search(r"SONAME +libloopfold\.so\.\d+$", run("objdump", "-p", library(prefix)).stdout,
                     re.MULTILINE)


def test_cxx_can_include_the_header(prefix):
    run("c++", "-Wall", "-Werror", "-fsyntax-only", "-xc++", prefix / "include/loopfold/loopfold.h")


def commands():
    return re.findall(r"X\((\w+), \"", (ROOT / "src/cli/commands.h").read_text())


def options(command):
    text = loopfold(command, "--help").stdout.split("\nOptions:\n")[1].split("\n\n")[0]
    return [line[6:].split()[0] for line in text.splitlines() if line[6:8] == "--"]


def read_page(prefix, name):
    if not shutil.which("man"):
        pytest.skip("man is not installed")
    done = run("man", "--warnings", "-l", prefix / f"share/man/man1/{name}.1",
               env={**os.environ, "MANWIDTH": "200", "LC_ALL": "C", "MANPAGER": "cat"})
    if "has been minimized" in done.stdout:
        pytest.skip("this system's man is a stub")
    assert done.stderr == ""
    return " ".join(done.stdout.split())


def test_the_main_man_page_lists_every_command(prefix):
    assert re.findall(r"loopfold-(\w+)\(1\)", read_page(prefix, "loopfold")) == commands()


@pytest.mark.parametrize("command", commands())
def test_a_man_page_has_every_line_of_the_help(prefix, command):
    page = read_page(prefix, f"loopfold-{command}")
    for line in loopfold(command, "--help").stdout.removeprefix("Usage:").splitlines():
        assert line in ("Options:", "Examples:") or " ".join(line.split()) in page


def complete(prefix, *words):
    script = '''source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _loopfold "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'''
    return run("bash", "-c", script, "bash", prefix / "share/bash-completion/completions/loopfold",
               prefix / "bin/loopfold", *words).stdout.split()


def test_completion_offers_commands_options_and_choices(prefix):
    assert complete(prefix, "") == [*commands(), "--help", "--version"]
    for command in commands():
        assert complete(prefix, command, "--") == options(command)
    assert complete(prefix, "top", "store.h5", "--format", "m") == ["markdown"]
    assert complete(prefix, "top", "--of", "=", "f") == ["function", "file"]
    assert complete(prefix, "compare", "--gate", "") == ["application", "loops"]
    assert complete(prefix, "export", "--output", "") == []
    assert complete(prefix, "top", "sto") == []


def test_the_spack_recipe_needs_nothing_newer_than_python_3_6():
    recipe, = ROOT.glob("tools/packaging/spack/**/package.py")
    tree = ast.parse(recipe.read_text(), feature_version=(3, 6))
    # There an annotation is evaluated, and list[str] raises TypeError.
    assert not [node for node in ast.walk(tree) if isinstance(node, ast.Subscript)
                and getattr(node.value, "id", "") in ("list", "dict", "tuple", "set", "type")]
