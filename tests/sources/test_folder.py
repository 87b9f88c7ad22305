import gzip
import os
import shutil
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from causal_etl.errors import NotReady, SourceError
from causal_etl.sources import Context, FolderSource, folder


def write(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)


def contents(saved):
    return sorted(path.read_text() for path in saved.values())


def test_takes_new_late_and_changed_files_once(tmp_path, take):
    source = FolderSource(name="drop", path=tmp_path)
    write(tmp_path, "b.txt", "deep/a.txt")
    assert contents(take(source)) == ["b.txt", "deep/a.txt"]
    assert take(source) == {}

    write(tmp_path, "late.txt")
    os.utime(tmp_path / "late.txt", (0, 0))
    (tmp_path / "b.txt").write_text("edited")
    assert contents(take(source)) == ["edited", "late.txt"]


def test_leaves_out_work_files_and_what_is_not_included(tmp_path, take):
    write(tmp_path, "a.csv", "in/B.CSV", "c.json", ".d.csv", ".git/e.csv", "f.csv.part", "~$g.csv", "_SUCCESS")
    os.mkfifo(tmp_path / "pipe.csv")
    assert contents(take(FolderSource(name="drop", path=tmp_path, include=["*.csv"]))) == ["a.csv", "in/B.CSV"]
    assert contents(take(FolderSource(name="drop", path=tmp_path))) == ["c.json"]


def test_a_file_named_outright_is_taken_whatever_its_name(tmp_path, take):
    write(tmp_path, ".notes.tmp")
    assert contents(take(FolderSource(name="one", path=tmp_path / ".notes.tmp"))) == [".notes.tmp"]


def test_follows_linked_folders_without_looping(tmp_path, take):
    write(tmp_path, "drop/real/a.txt", "elsewhere/b.txt")
    (tmp_path / "drop/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "drop/alias").symlink_to(tmp_path / "drop/real")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "drop")
    saved = take(FolderSource(name="drop", path=tmp_path / "drop"))
    assert list(saved) == [str(tmp_path / name) for name in ("drop/more/b.txt", "drop/real/a.txt")]


@pytest.mark.parametrize("partition", ["%Y/%m/%d/", "dt=%Y-%m-%d/en/", "news-%Y%m%d-"])
def test_a_day_takes_its_partition_and_latest_takes_the_rest(tmp_path, take, partition):
    first, second = (date(2024, 1, day).strftime(partition) + "a.txt" for day in (1, 2))
    write(tmp_path, first, second, "README.txt", "dt=2024-01-02/fr/a.txt")
    source = FolderSource(name="drop", path=tmp_path, partition=partition)
    assert contents(take(source, date(2024, 1, 2))) == [second]
    assert take(source, date(2024, 1, 3)) == {}
    assert contents(take(source)) == [first]


def test_lookback_leaves_old_partitions_to_backfills(tmp_path, take):
    recent = (datetime.now(UTC) - timedelta(1)).strftime("%Y-%m-%d/a.txt")
    write(tmp_path, recent, "2020-01-01/a.txt")
    assert contents(take(FolderSource(name="drop", path=tmp_path, partition="%Y-%m-%d/", lookback_days=2))) == [recent]


def test_a_file_written_to_during_the_copy_waits(tmp_path, take, monkeypatch):
    write(tmp_path, "a.txt")
    source, copy = FolderSource(name="drop", path=tmp_path), shutil.copyfile
    with monkeypatch.context() as patch, pytest.raises(NotReady, match="still being written"):
        patch.setattr(shutil, "copyfile", lambda path, target: (copy(path, target), path.write_text("the whole text")))
        take(source)
    assert contents(take(source)) == ["the whole text"]


def test_a_fresh_file_is_given_time_to_change(tmp_path, take, monkeypatch):
    write(tmp_path, "a.txt")
    monkeypatch.setattr(folder, "SETTLE_SECONDS", 600)
    monkeypatch.setattr(folder.time, "sleep", lambda seconds: seconds and (tmp_path / "a.txt").write_text("more text"))
    with pytest.raises(NotReady):
        take(FolderSource(name="drop", path=tmp_path))


def test_a_cut_gzip_is_never_kept_and_is_taken_once_whole(tmp_path, take):
    whole, path = gzip.compress(os.urandom(5000)), tmp_path / "news.jsonl.gz"
    source = FolderSource(name="drop", path=path)
    path.write_bytes(whole[:2000])
    (item,) = source.items(None, Context())
    with pytest.raises(NotReady, match="ends early"):
        item.fetch(tmp_path / "part")
    assert not (tmp_path / "part").exists()

    path.write_bytes(whole)
    assert take(source)[str(path)].read_bytes() == whole


def test_a_gzip_that_stays_cut_goes_on_to_the_readers(tmp_path, take):
    path = tmp_path / "news.jsonl.gz"
    path.write_bytes(gzip.compress(os.urandom(5000))[:2000])
    os.utime(path, (0, 0))
    assert list(take(FolderSource(name="drop", path=path))) == [str(path)]


def test_a_missing_folder_is_an_error_and_not_a_quiet_day(take):
    with pytest.raises(SourceError, match="/no/such/folder does not exist"):
        take(FolderSource(name="drop", path=Path("/no/such/folder")))
