"""A pytest plugin: exit with CTest's SKIP_RETURN_CODE when every test was skipped."""

import pytest

SKIPPED = 77


def pytest_sessionfinish(session, exitstatus):
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    clean = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    if clean and outcomes.get("skipped") and not outcomes.get("passed"):
        session.exitstatus = SKIPPED
