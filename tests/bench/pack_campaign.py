"""A campaign from make_experiments.py as tar.zst archives."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def pack_campaign(campaign: Path, depth: int) -> Path:
    """Makes an archive of each folder that lies `depth` below runs/, and returns their job file."""
    packed = campaign.with_name(f"{campaign.name}-packed-{depth}")

    def pack(folder: Path) -> None:
        archive = packed / f"{folder.relative_to(campaign)}.tar.zst"
        archive.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "--zstd", "--sort=name", "-cf", archive, "-C", folder, "."],
                       check=True)

    if not (packed / "job.json").exists():
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(pack, campaign.glob("runs" + "/*" * depth)))
        shutil.copyfile(campaign / "job.json", packed / "job.json")
    return packed / "job.json"
