"""Runs the examples of README.md and docs/, a page at a time in a scratch directory.

In a `console` block each `$ command` must succeed, and print what is shown under it, if anything
is. There, a line `...` stands for any lines, and `...` within a line for any text. A `python`
block must not raise, and a `text` block right after it is its output. Other blocks are not run.

With LOOPFOLD_UPDATE_DOCS=1, a command's shown output that no longer holds is rewritten, unless it
has a `...` line.
"""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import PROGRAM, ROOT, environment

PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if page.exists()]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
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
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, directory / name, ignore=shutil.ignore_patterns("*.h5"))
    (directory / "build").mkdir()
    (directory / "build" / "loopfold").symlink_to(Path(PROGRAM).resolve())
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
