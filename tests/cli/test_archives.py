"""An archive is read as the folder that it holds, or is rejected by name."""

import gzip
import io
import lzma
import os
import random
import resource
import shutil
import tarfile
import zipfile

import oneview
import pytest
from archives import WAYS, files_of, output_of, packed, under, zstd
from reading import aggregate, write_all
from stores import assert_same_tables
from support import SANITIZED, SHARED, cases, loopfold, loops_report, needs_shared, table, write

MIB = 1 << 20
GOOD = loops_report([("a.c:1-2", 5)])


def experiment(seconds):
    return oneview.profiled_experiment([oneview.Run(unprofiled=seconds)])


STUDY = {**under("gcc/small", experiment(1)), **under("gcc/large é", experiment(2)),
         **under("icx/small", experiment(3)), "icx/large é/loops.txt": GOOD,
         "notes/" + "long name " * 20: "no report"}


def assert_same_but_paths(one, other):
    assert_same_tables(one, other, but=("exports/path", "exports/message"))


def store_of(folder, *inputs, **options):
    loopfold("aggregate", *inputs, "-o", "s.h5", "--force", cwd=folder, **options)
    return folder / "s.h5"


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("batch", [{}, {"LOOPFOLD_BATCH_BYTES": "2000"}], ids=["held", "passes"])
def test_captures_reach_into_an_archive_of_any_name(tmp_path, way, batch):
    write_all(tmp_path / "plain/study", STUDY)
    write(tmp_path / "packed/study", packed({**STUDY, "__MACOSX/gcc/._small": "twin"}, way))
    stores = [store_of(tmp_path / name, "study/{compiler:gcc|icx}/{size}", env=batch)
              for name in ("plain", "packed")]
    assert_same_but_paths(*stores)
    assert set(table(stores[1], "runs/labels")["size"]) == {"small", "large é"}


@needs_shared
@pytest.mark.parametrize("way", cases(["tar.zst"], [way for way in WAYS if way != "tar.zst"]))
def test_public_experiments_give_the_tables_of_their_directories(tmp_path, way):
    """Each has an archive of its own, and then all are in one."""
    folders = sorted(path for path in (SHARED / "experiments").iterdir() if path.is_dir())
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain/in").symlink_to(SHARED / "experiments")
    for folder in folders:
        write(tmp_path / f"each/in/{folder.name}.{way}",
              packed(under(folder.name, files_of(folder)), way))
    write(tmp_path / "all/in", packed(files_of(SHARED / "experiments"), way))
    expected = store_of(tmp_path / "plain", "in", status=3)
    assert sum(table(expected, "exports").status == "ok") == len(folders) - 2
    for name, ranks in ("each", None), ("each", 3), ("all", None), ("all", 3):
        assert_same_but_paths(expected, store_of(tmp_path / name, "in", status=3, ranks=ranks))


MAKERS = {
    "v7.tar": "tar --format=v7 -cf", "pax.tar": "tar --format=pax -cf",
    "gnu.tar": "tar --format=gnu -cf", "label.tar": "tar -V label -cf",
    "label.tgz": "tar -V label -czf", "zip64.zip": "zip -r -fz", "one-piece.zip": "zip -r -s 9m",
    "a.7z": "bsdtar --format=7zip -cf", "a.tar.lz4": "bsdtar --lz4 -cf",
    "a.tar.lz": "bsdtar --lzip -cf", "a.tar.lzma": "bsdtar --lzma -cf", "a.tar.Z": "bsdtar -Z -cf",
    "whole.7z.001": "bsdtar --format=7zip -cf"}


@pytest.fixture(scope="module", name="study")
def study_and_its_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_all(folder / "in/study", {name: text for name, text in STUDY.items() if len(name) < 99})
    return folder / "in/study", store_of(folder, "in/{app}/{compiler}/{size}")


@pytest.mark.parametrize("name", MAKERS)
def test_what_other_programs_make_is_read(tmp_path, study, name):
    """Its ending is in no label, and a cut copy of it is rejected."""
    archive = tmp_path / "in" / ("study" + name[name.index("."):])
    archive.parent.mkdir()
    output_of(*MAKERS[name].split(), archive, "gcc", "icx", cwd=study[0],
              env={**os.environ, "LC_ALL": "C.UTF-8"})
    assert_same_but_paths(study[1], store_of(tmp_path, "in/{app}/{compiler}/{size}", "--strict"))
    cut = archive.read_bytes()[:archive.stat().st_size // 2]
    assert ("one piece" if "001" in name else "cut off") in refusal(tmp_path / "cut", name, cut)


@pytest.mark.parametrize("encoding", ["cp437", "utf-8"])
def test_a_zip_from_windows_gives_what_a_clean_one_does(tmp_path, encoding):
    """zipfile would mark a name with an accent as UTF-8, so the accent is put in afterwards."""
    accent = "é".encode(encoding)
    stand_in = "~" * len(accent)
    files = {**STUDY, "icx/large é/empty/": ""}
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, text in files.items():
            archive.writestr(name.replace("/", "\\").replace("é", stand_in), text)
    write(tmp_path / "windows/study.zip",
          stream.getvalue().replace(f"large {stand_in}".encode(), b"large " + accent))
    write(tmp_path / "clean/study.zip", packed(files, "zip"))
    stores = [store_of(tmp_path / name, "study.zip/{compiler:gcc|icx}/{size}")
              for name in ("clean", "windows")]
    assert_same_but_paths(*stores)
    assert set(table(stores[1], "runs/labels")["size"]) == {"small", "large é"}


def test_a_backslash_in_a_tar_is_part_of_the_name(tmp_path):
    write(tmp_path / "a.tar", packed({"a\\b/run.txt": GOOD}, "tar"))
    assert list(table(store_of(tmp_path, "a.tar/{case}"), "runs/labels").case) == ["a\\b"]


def test_an_archive_may_be_the_experiment_itself(tmp_path):
    write(tmp_path / "in/gcc.tar.gz", packed(under(".", experiment(1)), "tar.gz"))
    write(tmp_path / "in/icx.zip", packed(experiment(2), "zip"))
    assert list(table(store_of(tmp_path, "in"), "configs").name) == ["gcc", "icx"]
    store = store_of(tmp_path, "in/{compiler}")
    assert list(table(store, "exports").path) == [str(tmp_path / "in/gcc.tar.gz"),
                                                  str(tmp_path / "in/icx.zip")]
    assert list(table(store, "runs/labels").compiler) == ["gcc", "icx"]


@pytest.mark.parametrize("archive, top", [("gcc.zip", "gcc"), ("gcc.zip", "."), ("all.zip", "gcc")])
@pytest.mark.parametrize("given", ["in", "in/{compiler}"])
def test_an_archive_beside_its_unpacked_copy_is_one_export(tmp_path, archive, top, given):
    write_all(tmp_path / "in/gcc", experiment(1))
    write(tmp_path / "in" / archive, packed(under(top, experiment(1)), "zip"))
    for again in [], ["--update"]:
        store = store_of(tmp_path, given, *again)
        exports = table(store, "exports")
        assert list(exports.path[exports.status == "ok"]) == [str(tmp_path / "in/gcc")]
        assert len(exports) == 2 and len(table(store, "runs")) == 1


def test_an_update_follows_a_folder_into_an_archive(tmp_path):
    def update():
        return loopfold("aggregate", "in", "-o", "s.h5", "--update", cwd=tmp_path).stderr

    write_all(tmp_path / "in/study", STUDY)
    update()
    shutil.rmtree(tmp_path / "in/study")
    write(tmp_path / "in/study.tar.xz", packed(STUDY, "tar.xz"))
    update()
    assert len(table(tmp_path / "s.h5", "runs")) == 4
    assert "0 parsed, 4 reused" in update()
    write(tmp_path / "in/study.tar.xz", packed({**STUDY, **under("new", experiment(9))}, "tar.xz"))
    assert "1 parsed, 4 reused" in update()


def cap(mebibytes=640, seconds=10):
    resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MIB, mebibytes * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_FSIZE, (MIB, MIB))


def refusal(folder, name, content, **options):
    """What is said of a file that a search meets, beside which a good one must be stored."""
    write_all(folder / "in", {name: content, "good.txt": GOOD})
    store, done = aggregate(folder, folder / "in", status=3, timeout=60, **options)
    exports = table(store, "exports")
    assert sorted(exports.status) == ["ok", "rejected"]
    message = exports.message[exports.status == "rejected"].item()
    assert name in message and message in done.stderr
    return message


@pytest.mark.parametrize("way", WAYS)
def test_a_cut_archive_is_rejected(tmp_path, way):
    whole = packed(STUDY, way)
    end = len(whole.rstrip(b"\0")) if way == "tar" else len(whole)
    for size in 0, 20, 600, end // 1024 * 512, end - 1:
        assert "cut off" in refusal(tmp_path, f"study.{way}", whole[:size])


def test_a_tar_that_stops_between_members_is_rejected_on_every_rank(tmp_path):
    first = packed({"a.txt": GOOD, "b.txt": GOOD}, "tar")[:1024]
    assert "cut off" in refusal(tmp_path, "a.tar", first, ranks=3)


@pytest.mark.parametrize("way", ["tar.gz", "tar.xz", "tar.bz2", "tar.zst"])
def test_a_changed_byte_is_noticed(tmp_path, way):
    content = bytearray(packed(STUDY, way))
    content[len(content) // 2] ^= 1
    assert "damaged" in refusal(tmp_path, f"study.{way}", bytes(content))


def test_a_changed_digit_in_a_zip_is_noticed(tmp_path):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("run.txt", GOOD)
    assert "run.txt: cannot read it: it is damaged" in \
        refusal(tmp_path, "a.zip", stream.getvalue().replace(b"5.00", b"6.00"))


def test_an_encrypted_archive_is_rejected(tmp_path):
    write(tmp_path / "run.txt", GOOD)
    output_of("zip", "-P", "word", "a.zip", "run.txt", cwd=tmp_path)
    assert "is encrypted" in refusal(tmp_path, "a.zip", (tmp_path / "a.zip").read_bytes())


def refusals(folder):
    """What is said of each file in `folder`/in, by its name. None may be called damaged."""
    names = os.listdir(folder / "in")
    write(folder / "in/good.txt", GOOD)
    exports = table(aggregate(folder, folder / "in", status=3)[0], "exports")
    rejected = exports[exports.status == "rejected"]
    messages = dict(zip(map(os.path.basename, rejected.path), rejected.message))
    assert sorted(messages) == sorted(names)
    assert not any("damaged" in message for message in messages.values())
    return messages


def test_an_archive_that_is_not_read_is_named(tmp_path):
    tar = packed({"run.txt": GOOD}, "tar")
    cpio = output_of("bsdtar", "--format=cpio", "-cf", "-", "@-", input=tar)
    cases = {"a.rar": (b"Rar!\x1a\x07\x01\0", "a RAR archive"),
             "rar": (b"Rar!\x1a\x07\0", "a RAR archive"),
             "a.cpio": (cpio, "a cpio archive"),
             "a.tar.lzo": (b"\x89LZO\0\r\n\x1a\n", "compressed with lzop"),
             "a.tar.gz.gpg": (b"\x8c\r\x04", "is encrypted"),
             "long.tar.zst": (zstd(tar, "--long=30"), "repack it without --long"),
             "a.cpio.gz": (gzip.compress(cpio), "is no tar"),
             "twice.tar.gz": (gzip.compress(gzip.compress(tar)), "is no tar"),
             "a.zip.xz": (lzma.compress(packed({"run.txt": GOOD}, "zip")), "is no tar"),
             **{f"none.{way}": (packed({}, way), "empty") for way in WAYS}}
    write_all(tmp_path / "in", {name: content for name, (content, _) in cases.items()})
    for name, message in refusals(tmp_path).items():
        assert cases[name][1] in message, name


def test_each_piece_of_a_split_archive_is_named(tmp_path):
    """The second piece of the plain tar starts at a member, and ends as a whole tar does."""
    files = {"a.txt": GOOD, "noise": random.Random(0).randbytes(150_000)}
    write_all(tmp_path, files)
    (tmp_path / "in").mkdir()
    output_of("zip", "-s", "64k", "in/a.zip", *files, cwd=tmp_path)
    for way, counters in [("tar", [".00", ".01"]), ("tar.gz", [".aa", ".ab"]),
                          ("tgz", ["aa", "ab"]), ("tar.xz", [".part-aaa", ".part-aab"]),
                          ("zip", [".001", ".002"])]:
        whole = packed(files, way.replace("tgz", "tar.gz"))
        write_all(tmp_path / "in", {f"b.{way}{counters[0]}": whole[:1024],
                                    f"b.{way}{counters[1]}": whole[1024:]})
    messages = refusals(tmp_path)
    assert {"a.z01", "a.z02", "a.zip"} < set(messages)
    assert all("one piece of a split archive" in message for message in messages.values())


def test_a_later_volume_of_a_tar_is_named(tmp_path):
    write_all(tmp_path, {"log": "step\n" * 3000, "run.txt": GOOD})
    output_of("tar", "-cM", "-L", "10", "-f1.tar", "-f2.tar", "log", "run.txt", cwd=tmp_path)
    assert "one volume" in refusal(tmp_path, "2.tar", (tmp_path / "2.tar").read_bytes())


def test_what_only_resembles_an_archive_is_another_file(tmp_path):
    document = packed({"content.xml": "<a/>"}, "zip")
    others = {**dict.fromkeys(["a.docx", "a.xlsx", "a.npz", "a.jar"], document),
              **dict.fromkeys(["a.tar.gz.md5", "a.tar.gz.asc", "a.zip.sh", "a.tar.md", "log.01",
                               "a.tar.gz.1", "star", "a.br"], "text"),
              "none.npz": packed({}, "zip"), "a.npz.gz": gzip.compress(document),
              "none.xz": lzma.compress(b""), "none.zst": zstd(b""), "log.lzma": lzma.compress(
                  b"text", lzma.FORMAT_ALONE), "log.lzo": b"\x89LZO\0\r\n\x1a\n",
              "log.lz4": output_of("bsdtar", "--format=raw", "--lz4", "-cf", "-", "log",
                                   cwd=write(tmp_path / "log", "text").parent),
              "93.bin": b"\x5d" + bytes(999), "zeros.bin": bytes(10240)}
    write_all(tmp_path / "in", {**others, "good.txt": GOOD, "inner.tar": packed(others, "tar")})
    assert list(table(store_of(tmp_path, "in", "--strict"), "exports").status) == ["ok"]


def test_an_archive_that_no_search_opens_is_rejected(tmp_path):
    inner = packed({"run.txt": GOOD}, "zip")
    assert "within an archive" in refusal(tmp_path / "1", "a.tar", packed(
        {"inner.zip": inner, "paper.docx": inner}, "tar"))
    assert "within an archive" in refusal(tmp_path / "3", "a.tar", packed({"b.7z": "7z"}, "tar"))
    assert "rename it" in refusal(tmp_path / "2", "a.csv", inner)


def inflating(members):
    """Members of a .tar.zst, without its end. Each is a text, then line feeds up to its size."""
    frames, feeds = [], zstd(b"\n" * MIB)
    for name, start, mebibytes in members:
        member = tarfile.TarInfo(name)
        member.size = mebibytes * MIB
        frames += [zstd(member.tobuf() + start.encode().ljust(MIB, b"\n")), feeds * (mebibytes - 1)]
    return b"".join(frames)


TOO_MUCH = "expands by more than the limit of 8 GiB plus 1000 times its size"
under_a_cap = pytest.mark.skipif(SANITIZED, reason="a sanitizer needs more memory than the cap")


@under_a_cap
@pytest.mark.parametrize("members, limit", [
    ([("run.txt", 64 * 1024)], TOO_MUCH),
    ([(f"{n}.txt", 200) for n in range(50)], TOO_MUCH),
    ([("run.txt", 1024)], "larger than the limit of 256 MiB"),
    ([("x/shared/lprof_run_0/lprof_loops.csv", 1024)], "larger than the limit of 256 MiB"),
], ids=["one", "many", "report", "experiment"])
def test_the_limits_apply_after_decompression(tmp_path, members, limit):
    content = inflating((name, GOOD, size) for name, size in members) + zstd(bytes(1024))
    assert limit in refusal(tmp_path, "bomb.tar.zst", content, preexec_fn=cap)


@pytest.mark.parametrize("size, gibibytes, cause", [
    (MIB, 8, "cut off"), (MIB, 9, TOO_MUCH), (10 * MIB, 17, "cut off"), (10 * MIB, 18, TOO_MUCH),
    (2048 * MIB, 1027, "or of 1 TiB")])
def test_the_limit_grows_with_the_archive(tmp_path, size, gibibytes, cause):
    """The member is only declared, so an archive within the limit is found to be cut off."""
    member = tarfile.TarInfo("core")
    member.size = gibibytes << 30
    os.truncate(write(tmp_path / "a.tar", member.tobuf()), size)
    assert cause in aggregate(tmp_path, tmp_path / "a.tar", status=1)[1].stderr


@under_a_cap
def test_six_gibibytes_are_read_in_little_memory_and_few_passes(tmp_path):
    """Fetching the logs whole would take 24 passes, and far more time than the cap allows."""
    pages = [(f"gcc/small/RESULTS/exec_one_html/loop_{n}.html", "<html>", 1024) for n in range(3)]
    logs = [(f"logs/{n}.txt", "step 1", 64) for n in reversed(range(48))]
    write(tmp_path / "packed/study", inflating(pages + logs) + packed(STUDY, "tar.zst"))
    write_all(tmp_path / "plain/study", STUDY)
    assert_same_but_paths(store_of(tmp_path / "plain", "study"),
                          store_of(tmp_path / "packed", "study",
                                   preexec_fn=lambda: cap(mebibytes=512, seconds=20)))


@pytest.mark.parametrize("batch", [{}, {"LOOPFOLD_BATCH_BYTES": "700000"}], ids=["held", "passes"])
def test_reports_are_read_past_their_first_block(tmp_path, batch):
    files = {f"{n}.out": loops_report([(f"a.c:{line}-{line}", n) for line in range(1, 1000 * n)],
                                      total=1e6) for n in (3, 8, 4, 1)}
    files["5.out"] = "step 1\n" * 40000
    write_all(tmp_path / "plain/study", files)
    write(tmp_path / "packed/study", packed(files, "tar.gz"))
    assert_same_but_paths(*(store_of(tmp_path / name, "study", env=batch)
                            for name in ("plain", "packed")))


def test_no_link_is_followed_and_nothing_is_written(tmp_path):
    outside = write(tmp_path / "outside/run.txt", loops_report([("secret.c:1-2", 5)]))
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(write(tmp_path / "run.txt", GOOD), "../up/run.txt")
        for name, kind, target in [("file.txt", tarfile.SYMTYPE, outside),
                                   ("folder", tarfile.SYMTYPE, outside.parent),
                                   ("hard.txt", tarfile.LNKTYPE, outside),
                                   ("twin.txt", tarfile.LNKTYPE, "../up/run.txt")]:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, str(target)
            archive.addfile(member)
    (tmp_path / "work").mkdir()
    store = store_of(tmp_path / "work", "../a.tar")
    assert list(table(store, "exports").status) == ["ok", "duplicate"]
    assert set(table(store, "sites").file) == {"a.c"}
    assert os.listdir(tmp_path / "work") == ["s.h5"] and not (tmp_path / "up").exists()


def test_a_path_that_is_not_in_the_archive_is_rejected(tmp_path):
    write(tmp_path / "a.zip", packed(STUDY, "zip"))
    assert "a.zip/clang: No such file" in \
        aggregate(tmp_path, tmp_path / "a.zip/gcc", tmp_path / "a.zip/clang", status=3)[1].stderr


@pytest.mark.parametrize("way", ["tar.gz", "tar.zst", "zip"])
@pytest.mark.parametrize("batch", [{}, {"LOOPFOLD_BATCH_BYTES": "2000"}], ids=["held", "spilled"])
def test_ranks_that_share_an_archive_give_the_tables_of_one(tmp_path, way, batch):
    for name in ("one", "many"):
        write(tmp_path / name / "study", packed(STUDY, way))
    pattern = "study/{compiler:gcc|icx}/{size}"
    assert_same_but_paths(store_of(tmp_path / "one", pattern),
                          store_of(tmp_path / "many", pattern, ranks=3, env=batch))
    assert sorted(os.listdir(tmp_path / "many")) == ["s.h5", "study"]
