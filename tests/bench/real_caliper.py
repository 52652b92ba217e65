"""The benchmark on real data: the 12,916 Caliper files of Thicket's sorting study."""

import sys
import tarfile
from collections.abc import Callable
from pathlib import Path

from measure import Contender, race, range_of_ratios

PEER = Path(__file__).with_name("peer_caliper.py")
FILES = 12916


def race_on_sorting(archive: Path, work: Path, aggregate: Callable[..., Contender], repeats: int,
                    target: Callable[..., None]) -> None:
    """`aggregate` and `target` are those of Bench."""
    if not archive.exists():
        print(f"  skipped: {archive} is not there")
        return
    folder = work / "sorting"
    if len(list(folder.glob("*/*.cali"))) != FILES:
        with tarfile.open(archive) as packed:
            packed.extractall(work)
    two, one = aggregate(2, folder), aggregate(None, folder)
    peer = Contender([sys.executable, PEER, folder])
    race([two, one, peer], repeats, folder)
    for name, it in (("2 ranks", two), ("no launcher", one), ("plain Python", peer)):
        print(f"  {name}: {it.spread}, {it.cpu_s:.2f} s of processor time, {it.peak_mib:.0f} MiB")
    print(f"  Python over 2 ranks: {peer.seconds / two.seconds:.1f} ({range_of_ratios(peer, two)})")
    target("seconds on 2 ranks", two.seconds, most=10)
    target("MiB in the larger rank", two.phase("total", "peak_mib"), most=1024)
