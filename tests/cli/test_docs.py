"""Runs the examples of README.md and docs/, a page at a time in a scratch directory.

In a `console` block each `$ command` must succeed, and print what is shown under it, if anything
is. There, a line `...` stands for any lines, and `...` within a line for any text. A `python`
block must not raise, and a `text` block right after it is its output. A block whose
opening line also has a file's name is saved as that file. Other blocks are not run.

With LOOPFOLD_UPDATE_DOCS=1, a command's shown output that no longer holds is rewritten, unless it
has a `...` line. LOOPFOLD_SAMPLES names a folder to take data/, jobs/ and slurm/ from, such as an
installed share/loopfold.
"""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import MPIEXEC, PROGRAM, ROOT, environment, write
from tutorial_runs import ARCHIVE, all_files

PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if page.exists()]
SAMPLES = Path(os.environ.get("LOOPFOLD_SAMPLES", ROOT))
BLOCK = re.compile(r"^```([\w .]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


@dataclass
class Example:
    line: int
    arguments: list
    shown: str
    start: int  # where `shown` is in the page


def examples(text):
    blocks = list(BLOCK.finditer(text))
    for block, following in zip(blocks, [*blocks[1:], None]):
        line = text.count("\n", 0, block.start()) + 1
        if block[1] == "console":
            assert block[2].startswith("$ "), f"line {line}: a console block starts with '$ '"
            for found in COMMAND.finditer(block[2]):
                yield Example(line, ["bash", "-c", found[1]], found[2],
                              block.start(2) + found.start(2))
        elif " " in block[1]:
            yield Example(line, ["bash", "-c", 'printf %s "$1" >"$0"', block[1].split()[1],
                                 block[2]], "", block.end())
        elif block[1] == "python":
            has_output = (following and following[1] == "text"
                          and not text[block.end():following.start()].strip())
            yield Example(line, [sys.executable, "-c", block[2]],
                          following[2] if has_output else "",
                          following.start(2) if has_output else block.end())


def matches(shown, printed):
    def line_pattern(line):
        if line.strip() == "...":
            return r"(?:.*\n)*?"
        return ".*".join(map(re.escape, line.rstrip().split("..."))) + r" *\n"

    pattern = "".join(map(line_pattern, shown.rstrip("\n").split("\n")))
    return re.fullmatch(pattern, printed.rstrip("\n") + "\n") is not None


def prepare(directory):
    for name in ("data", "jobs", "slurm"):
        shutil.copytree(SAMPLES / name, directory / name, ignore=shutil.ignore_patterns("*.h5"))
    (directory / "build").mkdir()
    (directory / "build" / "loopfold").symlink_to(Path(PROGRAM).resolve())
    launcher = f'#!/bin/sh\nexec "{shutil.which(MPIEXEC)}" "$@"\n'
    write(directory / "build" / "mpirun", launcher).chmod(0o755)
    return environment({"PATH": f"{directory / 'build'}:{os.environ['PATH']}", "COLUMNS": "100",
                        "PYTHONPATH": str(ROOT / "src/python")})


@pytest.mark.parametrize("page", PAGES, ids=[page.stem for page in PAGES])
def test_examples_run_and_print_what_is_shown(page, tmp_path):
    text = page.read_text(encoding="utf-8")
    variables = prepare(tmp_path)
    stale = []
    for example in examples(text):
        done = subprocess.run(example.arguments, cwd=tmp_path, env=variables, encoding="utf-8",
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=120, check=False)
        report = f"{page.name}:{example.line}: {example.arguments[-1]}\n{done.stdout}"
        assert done.returncode == 0, report
        if not example.shown.strip() or matches(example.shown, done.stdout):
            continue
        assert os.environ.get("LOOPFOLD_UPDATE_DOCS") == "1", report
        assert "..." not in map(str.strip, example.shown.split("\n")), report
        stale.append((example, done.stdout))
    for example, printed in reversed(stale):
        text = text[:example.start] + printed + text[example.start + len(example.shown):]
    if stale:
        page.write_text(text, encoding="utf-8")


def test_shown_output_is_really_checked():
    assert matches("a\n...\nd ... f\n", "a\nb\nc\nd e f\n")
    assert not matches("a\n...\nd\n", "a\nb\nc\n")
    assert not matches("a 1.0\n", "a 1x0\n")
    assert not matches("a\n", "a\nb\n")
    page = ("```console\n$ a \\\n  b\nout\n$ c\n```\n```sh\nd\n```\n"
            "```python\ne\n```\n\n```text\nf\n```")
    assert [(example.arguments[-1], example.shown) for example in examples(page)] == [
        ("a \\\n  b", "out\n"), ("c", ""), ("e\n", "f\n")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_and_anchors_resolve():
    broken = []
    for page in (*PAGES, ROOT / "CHANGELOG.md", ROOT / "data/README.md"):
        text = BLOCK.sub("", page.read_text(encoding="utf-8"))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert not [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme]


def test_the_pages_that_the_source_names_exist():
    files = [ROOT / "dev", *(path for folder in ("src", "tools", "slurm")
                             for path in (ROOT / folder).rglob("*") if path.is_file())]
    named = {name.decode() for path in files
             for name in re.findall(rb"docs/\w+\.md", path.read_bytes())}
    assert named and not [name for name in named if not (ROOT / name).exists()]


def test_the_archive_of_the_tutorial_is_what_its_generator_writes():
    with tarfile.open(ARCHIVE) as archive:
        assert {it.name: archive.extractfile(it).read() for it in archive} == all_files()
