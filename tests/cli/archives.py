"""Packing folders in each way that loopfold reads."""

import io
import subprocess
import tarfile
import zipfile

WAYS = ["zip", "tar", "tar.gz", "tar.xz", "tar.bz2", "tar.zst"]


def packed(files, way):
    """The bytes of an archive of these texts, which are given by path."""
    stream = io.BytesIO()
    files = {name: text if isinstance(text, bytes) else text.encode()
             for name, text in files.items()}
    if way == "zip":
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    elif way == "tar.zst":
        return zstd(packed(files, "tar"))
    else:
        quick = {"tar": {}, "tar.xz": {"preset": 0}}.get(way, {"compresslevel": 1})
        with tarfile.open(fileobj=stream, mode="w:" + way[4:], **quick) as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, check=True, timeout=120, **options).stdout


def zstd(content, *options):
    return output_of("zstd", "-1", "-c", *options, input=content)


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}
