"""The report in Firefox. Debian has no driver for it, so a script after the page's own uses the
page and prints what it found."""

import json
import os
import shutil
import subprocess

import pytest

from pages import VISIT_EVERYTHING
from support import ROOT, loopfold, write

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")

PREFERENCES = """
user_pref("browser.dom.window.dump.enabled", true);
user_pref("network.dns.disabled", true);
"""

PROBE = """<script>
const found = {errors: []};
try {
  found.opened = document.querySelector('#app').innerText;
  found.bar = document.querySelector('.waterfall .bar').getBoundingClientRect().width;
  found.faults = (() => {%s})();
  found.address = location.hash;
} catch (error) {
  found.errors.push(`${error}`);
}
dump(`\\nFOUND ${JSON.stringify({...found, errors: [...errors, ...found.errors]})}\\n`);
</script>""" % VISIT_EVERYTHING
LISTENER = "<script>const errors = []; onerror = message => { errors.push(message); };</script>"


@pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")
def test_firefox_draws_every_view(tmp_path):
    store, page = tmp_path / "store.h5", tmp_path / "report.html"
    loopfold("aggregate", ROOT / "data/made-up/nbody-change", ROOT / "data/made-up/wave-scaling",
             "-o", store)
    loopfold("report", store, "-o", page)
    write(page, page.read_text().replace("<body>", "<body>" + LISTENER) + PROBE)
    profile = write(tmp_path / "profile/user.js", PREFERENCES).parent
    # It ends once it has taken the screenshot.
    printed = subprocess.check_output(
        [FIREFOX, "--headless", "--offline", "--no-remote", "--profile", profile,
         "--window-size=1280,800", "--screenshot", tmp_path / "page.png",
         page.as_uri() + "#app=wave"],
        env={"PATH": os.environ["PATH"], "HOME": str(tmp_path)}, text=True, timeout=240)
    found = json.loads(printed.split("\nFOUND ")[1].splitlines()[0])
    assert found["errors"] == [] and found["faults"] == []
    assert "POP factors" in found["opened"] and found["bar"] > 10 and "config=" in found["address"]
