"""Without the tools of a suite the project still configures, and its test run fails."""

import os
import re
import subprocess
from pathlib import Path

from support import PROGRAM, ROOT, write

TOOLCHAIN = ("CMAKE_GENERATOR|CMAKE_C_COMPILER|CMAKE_PREFIX_PATH|MPI_C_COMPILER|MPI_HOME|HDF5_ROOT|"
             "ZLIB_LIBRARY")


def test_a_suite_that_cannot_run_fails(tmp_path):
    cache = (Path(PROGRAM).parent / "CMakeCache.txt").read_text()
    settings = [f"-D{line}" for line in re.findall(rf"^(?:{TOOLCHAIN}):.*", cache, re.MULTILINE)]
    hiding = write(tmp_path / "sitecustomize.py", "import sys\nsys.modules['xarray'] = None\n")
    build = tmp_path / "build"
    subprocess.run(["cmake", "-S", ROOT, "-B", build, *settings, "-DCMOCKA_LIBRARY=OFF"],
                   env={**os.environ, "PYTHONPATH": str(hiding.parent)}, check=True)
    done = subprocess.run(["ctest", "--output-on-failure", "-R", r"^(unit|cli)\."], cwd=build,
                          capture_output=True, text=True, check=False)
    assert done.returncode != 0 and "2 tests failed out of 2" in done.stdout
    assert "need CMocka" in done.stdout and re.search("need Python with .*xarray", done.stdout)
